import './rewrite.css';
import { t } from 'i18next';
import { createElement } from 'react';
import { addView, repositoryCommands } from '../app/slots';
import { changesMenuStart } from '../changes/slots';
import { DiffView } from '../diff/DiffView';
import { diffFileMenu, diffLineCommands, diffLineMenu, diffTitleButtons } from '../diff/slots';
import { commitEdits, moreCommitEdits, onCommitDrop } from '../history/slots';
import { commitDiff } from '../plans/slots';
import { AbsorbView, showAbsorb } from './AbsorbView';
import { dropCommits, editItems, orderItems } from './commit-actions';
import { fileItems, LineCommands, lineItems } from './diff-actions';
import { RewriteButton, RewriteCommands } from './RewriteCommands';
import { SplitView } from './SplitView';

addView('absorb', AbsorbView, { covers: 'workspace' });
addView('split', SplitView, { covers: 'workspace' });
repositoryCommands.add(RewriteCommands);
commitEdits.add(editItems);
moreCommitEdits.add(orderItems);
onCommitDrop.add(dropCommits);
commitDiff.add(({ id }) => createElement(DiffView, { view: { kind: 'commit', id } }));
diffTitleButtons.add(RewriteButton, { order: 50 });
diffFileMenu.add(fileItems, { order: 200 });
diffLineMenu.add(lineItems);
diffLineCommands.add(LineCommands);
changesMenuStart.add(({ hasChanges }) => [
  { label: t('rewrite:absorb.command'), disabled: !hasChanges, run: showAbsorb },
]);
