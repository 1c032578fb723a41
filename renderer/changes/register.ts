import { t } from 'i18next';
import { submoduleMode } from '../../core/schemas/git';
import { useStatus } from '../app/queries';
import { changesPane, historySidePane, workspaces } from '../app/slots';
import { diffFileMenu } from '../diff/slots';
import { afterResume } from '../plans/slots';
import { ChangesPane } from './ChangesPane';
import { ChangesSummary } from './ChangesSummary';
import { dropUsedMessage } from './draft';
import { untrackItem } from './UntrackDialog';

workspaces.add(
  {
    id: 'changes',
    title: () => t('window:panes.changes'),
    shortcut: 'Mod+1',
    useCount: () => useStatus().data?.totals.files,
    // A conflict shows three versions side by side.
    useWantsRoom: () => Boolean(useStatus().data?.totals.conflicted),
    panes: [
      {
        id: 'changes',
        label: () => t('window:panes.changes'),
        Content: changesPane.Outlet,
        width: 540,
        minWidth: 240,
        isSide: true,
      },
    ],
    focusCommand: 'changes.focus',
    emptyHint: () => t('window:emptyHints.changes'),
  },
  { order: 10 },
);
changesPane.add(ChangesPane);
afterResume.add(dropUsedMessage);
historySidePane.add(ChangesSummary);
diffFileMenu.add(({ file: { path, status, newMode } }) => [
  !['untracked', 'deleted', 'conflicted'].includes(status) &&
    newMode !== submoduleMode &&
    untrackItem([path]),
]);
