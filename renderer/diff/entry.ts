import type { DiffOutline, DiffSection } from '../../core/schemas/diff';
import { type ChangedFile, type Comparison, submoduleMode } from '../../core/schemas/git';
import { show } from '../app/navigation';
import type { Line } from './lines/layout';

/** One file in the pane. A stash may hold the same path in two sections. */
export interface Entry {
  key: string;
  file: ChangedFile;
  comparison: Comparison;
  section: DiffSection['name'];
  opensSection: boolean;
}

export function entriesOf({ sections }: DiffOutline): Entry[] {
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

/** Where a version of the file can be read: the old one, for a deleted file or when asked. No `rev` is the disk. */
export function sourceOf({ file, comparison }: Entry, wantsOld = false): { path: string; rev?: string } {
  const isOld = wantsOld || file.status === 'deleted';
  const path = isOld ? file.oldPath : file.path;
  if (comparison.kind !== 'commits') return isOld ? { path, rev: 'HEAD' } : { path };
  return { path, rev: (isOld ? comparison.from : null) ?? comparison.to };
}

/** Which file, in which version, holds a line of the diff. */
export function spotIn(entry: Entry, line: Line) {
  const isOld = line.kind === 'removed';
  const { path, rev } = sourceOf(entry, isOld);
  const isStaged = entry.comparison.kind === (isOld ? 'unstaged' : 'staged');
  return { path, line: isOld ? line.oldNumber : line.newNumber, ...(isStaged ? { staged: true } : { rev }) };
}

export function canBlame({ file, comparison }: Entry): boolean {
  const isNew = comparison.kind !== 'commits' && (file.status === 'untracked' || file.status === 'added');
  return !isNew && (file.newMode ?? file.oldMode) !== submoduleMode;
}

export function blame(entry: Entry, line?: Line): void {
  const isOld = line?.kind === 'removed';
  const at = line && { line: isOld ? line.oldNumber : line.newNumber };
  show({ kind: 'file', ...sourceOf(entry, isOld), blame: true, ...at });
}
