import { t } from 'i18next';
import { useStatus } from '../app/queries';
import { changesPane, workspaces } from '../app/slots';
import { afterResume } from '../plans/slots';
import { ChangesPane } from './ChangesPane';
import { dropUsedMessage } from './draft';

workspaces.add(
  {
    id: 'changes',
    title: () => t('window:panes.changes'),
    shortcut: 'Mod+1',
    useCount: () => useStatus().data?.totals.files,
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
