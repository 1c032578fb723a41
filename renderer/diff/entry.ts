import type { DiffOutline, DiffSection } from '../../core/schemas/diff';
import { type ChangedFile, type Comparison, submoduleMode } from '../../core/schemas/git';
import type { Fold } from '../../core/schemas/reading-plan';
import { show } from '../app/navigation';
import type { DiffLine } from './lines/layout';

/**
 * One changed file in the diff pane, with the comparison that it comes from. A stash may list the same path
 * in two sections.
 */
export interface DiffEntry {
  key: string;
  file: ChangedFile;
  comparison: Comparison;
  section: DiffSection['name'];
  opensSection: boolean;
  /** In a review, the changed lines that need no reading. */
  folds?: readonly Fold[];
}

export function entriesOf({ sections }: DiffOutline): DiffEntry[] {
  return sections.flatMap(({ name, comparison, files }) =>
    files.map((file, index) => ({
      key: `${name}:${file.path}`,
      file,
      comparison,
      section: name,
      opensSection: index === 0,
    })),
  );
}

/**
 * The path and revision of the file's new version, or of its old one if it was deleted or `wantsOld` is set.
 * With no `rev`, it is in the working tree.
 */
export function sourceOf({ file, comparison }: DiffEntry, wantsOld = false): { path: string; rev?: string } {
  const isOld = wantsOld || file.status === 'deleted';
  const path = isOld ? file.oldPath : file.path;
  if (comparison.kind !== 'commits') return isOld ? { path, rev: 'HEAD' } : { path };
  return { path, rev: (isOld ? comparison.from : null) ?? comparison.to };
}

/** Which file, in which version, holds a line of the diff. */
export function positionOfLine(entry: DiffEntry, line: DiffLine) {
  const isOld = line.kind === 'removed';
  const { path, rev } = sourceOf(entry, isOld);
  const isStaged = entry.comparison.kind === (isOld ? 'unstaged' : 'staged');
  return {
    path: line.movedFrom?.other.path ?? path,
    line: isOld ? line.oldNumber : line.newNumber,
    ...(isStaged ? { staged: true } : { rev }),
  };
}

export function canBlame({ file, comparison }: DiffEntry): boolean {
  const isNew = comparison.kind !== 'commits' && (file.status === 'untracked' || file.status === 'added');
  // The old side of a merge that was made again is in no commit.
  if (comparison.kind === 'commits' && comparison.remerged) return false;
  return !isNew && (file.newMode ?? file.oldMode) !== submoduleMode;
}

export function blame(entry: DiffEntry, line?: DiffLine): void {
  const isOld = line?.kind === 'removed';
  const at = line && { line: isOld ? line.oldNumber : line.newNumber };
  show({
    kind: 'file',
    ...sourceOf(entry, isOld),
    blame: true,
    ...at,
    ...(line?.movedFrom && { path: line.movedFrom.other.path }),
  });
}
