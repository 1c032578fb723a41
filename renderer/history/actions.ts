import { t } from 'i18next';
import { createElement } from 'react';
import type { ComparedCommits } from '../../core/schemas/history';
import type { SymbolKey } from '../../core/schemas/scene';
import { show, showWorkspace } from '../app/navigation';
import { notifyFailure } from '../app/notices';
import { currentApi } from '../app/window-state';
import { openDialog } from '../ui/Dialog';
import { CompareDialog, showComparison } from './CompareDialog';
import { useScope, wholeHistory } from './scope';

/** Narrows History to one file's commits, across renames. */
export function showFileHistory(path: string, rev?: string): void {
  useScope.setState({ ...wholeHistory, path, rev: rev ?? null });
  showWorkspace('history');
}

/** Narrows History to one function's commits, across moves and renames. */
export function showSymbolHistory({ path, name, line }: SymbolKey, rev?: string): void {
  useScope.setState({ ...wholeHistory, path, symbol: { name, line }, rev: rev ?? null });
  showWorkspace('history');
}

/** Narrows History to one branch or tag. */
export function showRefHistory(fullName: string): void {
  useScope.setState({ ...wholeHistory, rev: fullName });
  showWorkspace('history');
}

export function askToCompare(initial: ComparedCommits): void {
  openDialog((close) => createElement(CompareDialog, { initial, onClose: close }));
}

/** Shows a branch against its merge base with the current or default branch, with viewed marks. */
export function reviewBranch(name: string): void {
  currentApi()('history.review', { branch: name }).then(
    ({ base, ...ends }) => show({ kind: 'compare', ...ends, labels: { from: base, to: name }, review: name }),
    (error) =>
      notifyFailure(error, {
        label: t('history:compare.open'),
        run: () => askToCompare({ from: '', to: name }),
      }),
  );
}

/** Compares the current branch with another branch or commit. */
export function compareWith(rev: string): void {
  showComparison({ from: 'HEAD', to: rev }, false).catch(notifyFailure);
}
