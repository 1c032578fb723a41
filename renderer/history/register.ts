import { t } from 'i18next';
import { addView, historyPane } from '../app/slots';
import { diffFileButtons, diffFileMenu } from '../diff/slots';
import { refMenu } from '../refs/slots';
import { compareWith, reviewBranch, showRefHistory } from './actions';
import { FileHistoryButton, showHistoryOf } from './FileHistoryButton';
import { FileView } from './FileView';
import { HistoryPane } from './HistoryPane';
import { TreeView } from './TreeView';

historyPane.add(HistoryPane);
addView('file', FileView);
addView('tree', TreeView);

diffFileButtons.add(FileHistoryButton);
diffFileMenu.add((entry) => [{ label: t('diff:fileHistory'), run: () => showHistoryOf(entry) }]);
refMenu.inspect.add(({ kind, name, fullName, current }) => [
  { label: t('refs:showHistory'), run: () => showRefHistory(fullName) },
  kind !== 'tag' && { label: t('refs:branch.review'), run: () => reviewBranch(name) },
  !current && { label: t('refs:compare'), run: () => compareWith(name) },
]);
