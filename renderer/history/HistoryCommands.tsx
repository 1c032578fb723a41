import { useTranslation } from 'react-i18next';
import { shortName } from '../../core/schemas/git';
import { useCommand } from '../app/commands';
import { show, useCurrentView } from '../app/navigation';
import { useRead } from '../app/queries';
import { askToCompare, showFileHistory } from './actions';
import { showBranches } from './ScopeMenu';
import { useScope, wholeHistory } from './scope';
import { commitIn } from './selection';

export function HistoryCommands({ rev, focusList }: { rev: string | null; focusList(): void }) {
  const { t } = useTranslation('history');
  const view = useCurrentView();
  const commit = commitIn(view);
  const path = view && 'path' in view ? view.path : undefined;
  const { head, branchRef } = useRead('history.firstPage', { rev }).data ?? {};
  const branch = branchRef ? shortName(branchRef) : 'HEAD';

  useCommand({
    id: 'history.focus',
    title: t('commands.focus'),
    menu: null,
    revealsPane: true,
    run: focusList,
  });
  useCommand({
    id: 'history.toggleAll',
    title: t(rev === null ? 'commands.showCurrent' : 'commands.showAll'),
    menu: 'view',
    run: () => showBranches(rev === null ? 'current' : 'all'),
  });
  useCommand({
    id: 'history.head',
    title: t('commands.head'),
    menu: 'view',
    enabled: !!head,
    run() {
      useScope.setState(wholeHistory);
      if (head) show({ kind: 'commit', id: head });
    },
  });
  useCommand({
    id: 'history.browse',
    title: t('commands.browse'),
    menu: 'repository',
    enabled: !!head,
    run: () => head && show({ kind: 'tree', rev: commit ?? head }),
  });
  useCommand({
    id: 'history.compare',
    title: t('commands.compare'),
    menu: 'branch',
    shortcut: 'Mod+Shift+C',
    run: () => askToCompare({ from: '', to: branch }),
  });
  useCommand({
    id: 'history.blame',
    title: t('commands.blame'),
    menu: 'view',
    enabled: !!path,
    run: () => path && show({ kind: 'file', path, blame: true, ...(commit ? { rev: commit } : {}) }),
  });
  useCommand({
    id: 'history.file',
    title: t('commands.fileHistory'),
    menu: 'view',
    enabled: !!path,
    run: () => path && showFileHistory(path, commit),
  });
  return null;
}
