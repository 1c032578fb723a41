import { createElement } from 'react';
import type { ComparedCommits } from '../../core/schemas/history';
import type { SymbolKey } from '../../core/schemas/scene';
import { showWorkspace } from '../app/navigation';
import { notifyFailure } from '../app/notices';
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

/** Compares the current branch with another branch or commit. */
export function compareWith(rev: string): void {
  showComparison({ from: 'HEAD', to: rev }, false).catch(notifyFailure);
}
