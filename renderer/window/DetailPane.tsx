import { lazy, Suspense } from 'react';
import { useTranslation } from 'react-i18next';
import { keepBusy } from '../../core/api/idle';
import { AccessLog } from '../agents/AccessLog';
import { useView, type View } from '../app/navigation';
import { CitationView } from '../assistant/CitationView';
import { ConflictView } from '../conflicts/ConflictView';
import { DiffView } from '../diff/DiffView';
import { FileView } from '../history/FileView';
import { TreeView } from '../history/TreeView';
import { SyncView } from '../network/SyncView';
import { JournalView } from '../plans/JournalView';
import { PlansView } from '../plans/PlansView';
import { RebaseView } from '../plans/RebaseView';
import { ReflogView } from '../refs/ReflogView';
import { Boundary } from '../ui/Boundary';
import { Empty, Loading } from '../ui/States';

const GraphView = lazy(async () => ({ default: (await keepBusy(import('../graph/GraphView'))).GraphView }));

function Detail({ view }: { view: View }) {
  switch (view.kind) {
    case 'commit':
    case 'compare':
    case 'working':
    case 'stash':
      return <DiffView view={view} />;
    case 'file':
      return <FileView view={view} />;
    case 'tree':
      return <TreeView view={view} />;
    case 'citation':
      return <CitationView view={view} />;
    case 'plans':
      return <PlansView view={view} />;
    case 'journal':
      return <JournalView />;
    case 'access':
      return <AccessLog />;
    case 'sync':
      return <SyncView />;
    case 'rebase':
      return <RebaseView view={view} />;
    case 'conflict':
      return <ConflictView view={view} />;
    case 'graph':
      return (
        <Suspense fallback={<Loading />}>
          <GraphView view={view} />
        </Suspense>
      );
    case 'reflog':
      return <ReflogView />;
    default:
      return view satisfies never;
  }
}

export function DetailPane() {
  const { t } = useTranslation('window');
  const view = useView();
  return (
    <Boundary resetOn={view}>
      {view ? <Detail view={view} /> : <Empty title={t('nothingSelected')}>{t('pickSomething')}</Empty>}
    </Boundary>
  );
}
