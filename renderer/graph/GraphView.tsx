import { hashKey } from '@tanstack/react-query';
import { X } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { runCommand } from '../app/commands';
import type { ViewOf } from '../app/navigation';
import { useRead } from '../app/queries';
import { Button, IconButton } from '../ui/Button';
import { Empty, Failure, Loading } from '../ui/States';
import { Breadcrumbs } from './Breadcrumbs';
import { CyclesPage, EntriesPage, RadarPage } from './ListPages';
import { Navigator } from './Navigator';
import { type GraphPage, overview, showPage } from './pages';
import { QueryPage } from './QueryPage';
import { ScenePage } from './ScenePage';
import { Split } from './Split';

const pages = { entries: EntriesPage, radar: RadarPage, cycles: CyclesPage, query: QueryPage };
const pageNames = Object.keys(pages) as (keyof typeof pages)[];

function Content({ page }: { page: GraphPage }) {
  if (page.kind === 'entries' || page.kind === 'radar' || page.kind === 'cycles' || page.kind === 'query') {
    const Shown = pages[page.kind];
    return <Shown />;
  }
  return (
    <>
      <Breadcrumbs topic={page} />
      <ScenePage key={hashKey([page])} topic={page} />
    </>
  );
}

function Body({ page }: { page: GraphPage }) {
  const { t } = useTranslation('graph');
  const files = useRead('graph.files', undefined);
  if (files.isError) return <Failure error={files.error} onRetry={() => void files.refetch()} />;
  if (!files.data) return <Loading label={t('status.indexing')} />;
  if (files.data.length === 0) return <Empty title={t('noSource')}>{t('noSourceHint')}</Empty>;
  return (
    <Split name="view" firstSize="21%">
      <Navigator page={page} paths={files.data} />
      <Content page={page} />
    </Split>
  );
}

export function GraphView({ view: { page } }: { view: ViewOf<'graph'> }) {
  const { t } = useTranslation(['graph', 'common']);
  return (
    <div className="pane graph-view">
      <header className="pane-head">
        <h2>{t('title')}</h2>
        <Button variant="quiet" aria-pressed={!(page.kind in pages)} onClick={() => showPage(overview)}>
          {t('pages.map')}
        </Button>
        {pageNames.map((kind) => (
          <Button
            key={kind}
            variant="quiet"
            aria-pressed={page.kind === kind}
            onClick={() => showPage({ kind })}
          >
            {t(`pages.${kind}`)}
          </Button>
        ))}
        <IconButton className="push" icon={X} label={t('common:close')} onClick={() => runCommand('graph')} />
      </header>
      <Body page={page} />
    </div>
  );
}
