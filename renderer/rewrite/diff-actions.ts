/* What can be done with a file or some lines in the diff of a commit or a stash: take them out, or restore them. */
import { t } from 'i18next';
import type { Operation } from '../../core/schemas/operation';
import { useCommand } from '../app/commands';
import type { MenuItem } from '../app/menu-item';
import { currentView } from '../app/navigation';
import { currentWindowState } from '../app/window-state';
import type { DiffEntry } from '../diff/entry';
import type { DiffLine } from '../diff/lines/layout';
import { selectionOf } from '../diff/lines/staging';
import type { PickedDiffLines } from '../diff/slots';
import { useEditableCommits } from '../history/commit-edits';
import { runPlan } from '../plans/propose';

const takeOutKeys = 'Mod+Shift+D';

/** The two commits that the entry compares, if the repository can be changed. */
function endsOf({ comparison }: DiffEntry) {
  const isReadOnly = currentWindowState().repository?.readOnly;
  return comparison.kind === 'commits' && !comparison.remerged && !isReadOnly ? comparison : undefined;
}

/** The commit whose own diff has this entry, if it is on the current branch. */
function editableCommitOf(entry: DiffEntry): string | undefined {
  const [view, id] = [currentView(), endsOf(entry)?.to];
  const isPicked = useEditableCommits.getState().picked?.ids[0] === id;
  return view?.kind === 'commit' && view.id === id && isPicked ? id : undefined;
}

function item(label: string, operation: Operation | false | undefined | null | ''): MenuItem {
  return !!operation && { label, run: () => runPlan(operation) };
}

export function fileItems(entry: DiffEntry): MenuItem[] {
  const { path, oldPath, status } = entry.file;
  const { from, to } = endsOf(entry) ?? {};
  const commit = editableCommitOf(entry);
  const hasOld = status !== 'added' && status !== 'untracked' && status !== 'copied';
  return [
    'separator',
    item(t('rewrite:takeOut.file'), commit && { kind: 'amend', commit, takeOut: true, paths: [path] }),
    item(
      t('rewrite:restore.file'),
      status !== 'deleted' && to && { kind: 'restore', rev: to, paths: [path] },
    ),
    item(t('rewrite:restore.fileBefore'), hasOld && from && { kind: 'restore', rev: from, paths: [oldPath] }),
  ];
}

/** The span of one side that the changed lines cover. Where that side has no line of a change, it takes the neighbours. */
function spanOn(side: 'added' | 'removed', lines: readonly DiffLine[]) {
  const numbers = lines.flatMap(({ change, oldNumber, newNumber, kind }) => {
    const number = side === 'added' ? newNumber : oldNumber;
    if (kind === side) return number;
    if (!change) return [];
    if (change[side].length === 0) return [Math.max(1, number - 1), number];
    // Lines of the other side stand for those that replace them, unless some of these are picked too.
    const own = change[side].some((line) => lines.includes(line)) ? [] : change[side];
    return own.map((line) => (side === 'added' ? line.newNumber : line.oldNumber));
  });
  const sorted = numbers.sort((one, other) => one - other);
  return { startLine: sorted[0], endLine: sorted.at(-1) };
}

function takeOutLines({ entry, lines }: PickedDiffLines): Operation | undefined {
  const commit = editableCommitOf(entry);
  const { path, removed, added } = selectionOf(entry.file.path, '', lines);
  if (!commit || removed.length + added.length === 0) return undefined;
  return { kind: 'amend', commit, takeOut: true, lines: [{ path, removed, added }] };
}

export function lineItems(picked: PickedDiffLines): MenuItem[] {
  const { entry, lines, isHunk } = picked;
  const { from, to } = endsOf(entry) ?? {};
  if (!to || !lines.some(({ change }) => change)) return [];
  const { path, status } = entry.file;
  const what = isHunk ? 'hunk' : 'lines';
  const restore = (rev: string | null | undefined, side: 'added' | 'removed'): Operation | false =>
    !!rev && status === 'modified' && { kind: 'restore', rev, paths: [path], ...spanOn(side, lines) };
  const takeOut = takeOutLines(picked);
  return [
    !!takeOut && { label: t(`rewrite:takeOut.${what}`), keys: [takeOutKeys], run: () => runPlan(takeOut) },
    item(t(`rewrite:restore.${what}`), restore(to, 'added')),
    item(t(`rewrite:restore.${what}Before`), restore(from, 'removed')),
  ];
}

export function LineCommands({ entry, picked }: { entry: DiffEntry; picked(): PickedDiffLines }) {
  useEditableCommits();
  useCommand({
    id: 'rewrite.takeOutLines',
    title: t('rewrite:takeOut.command'),
    menu: 'repository',
    shortcut: takeOutKeys,
    enabled: editableCommitOf(entry) !== undefined,
    run() {
      const operation = takeOutLines(picked());
      if (operation) runPlan(operation);
    },
  });
  return null;
}
