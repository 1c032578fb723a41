import { t } from 'i18next';
import { historyPane, historySidePane, workspaces } from '../app/slots';
import { diffFileButtons, diffFileMenu } from '../diff/slots';
import { refMenu } from '../refs/slots';
import { compareWith, showRefHistory } from './actions';
import { FileHistoryButton, showHistoryOf } from './FileHistoryButton';
import { HistoryPane } from './HistoryPane';

workspaces.add(
  {
    id: 'history',
    title: () => t('window:panes.history'),
    shortcut: 'Mod+2',
    panes: [
      {
        id: 'branches',
        label: () => t('window:panes.branches'),
        Content: historySidePane.Outlet,
        width: 230,
        minWidth: 180,
        growth: 0.1,
        isSide: true,
      },
      {
        id: 'history',
        label: () => t('window:panes.history'),
        Content: historyPane.Outlet,
        width: 400,
        minWidth: 280,
        growth: 0.3,
      },
    ],
    focusCommand: 'history.focus',
    emptyHint: () => t('window:emptyHints.history'),
  },
  { order: 20 },
);
historyPane.add(HistoryPane);

diffFileButtons.add(FileHistoryButton);
diffFileMenu.add((entry) => [{ label: t('diff:fileHistory'), run: () => showHistoryOf(entry) }]);
refMenu.inspect.add(({ name, fullName, current }) => [
  { label: t('refs:showHistory'), run: () => showRefHistory(fullName) },
  !current && { label: t('refs:compare'), run: () => compareWith(name) },
]);
