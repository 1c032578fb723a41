import { type ChangeGroup, changeIn } from '../../core/schemas/changes';
import type { ChangeKind, StatusFile } from '../../core/schemas/git';
import { compareNames } from '../../core/schemas/paths';

/** As `--row` in changes.css. It is less than in other lists, so that more files fit. */
export const rowHeight = 22;
const groupHeadHeight = 27;
const narrowestColumn = 240;

/** Two columns, if the groups fit whole in those and not in one. `sizes` are their numbers of rows. */
export function columnsFor(sizes: readonly number[], room: { width: number; height: number }): 1 | 2 {
  const fitsIn = (columns: number) =>
    sizes.reduce((sum, size) => sum + groupHeadHeight + Math.ceil(size / columns) * rowHeight, 0) <=
    room.height;
  return room.width >= 2 * narrowestColumn && !fitsIn(1) && fitsIn(2) ? 2 : 1;
}

interface RowBase {
  /** A folder's path ends in a slash. */
  path: string;
  /** In a tree, the part of the path below the row above it. */
  name: string;
  depth: number;
}

export type FileRow = RowBase & { kind: 'file'; file: StatusFile; change: ChangeKind };
/** A row in the Changes pane: a changed file, or in tree mode a folder. */
export type ListRow = FileRow | (RowBase & { kind: 'folder'; isOpen: boolean });

/** One group's files, sorted by path. Git itself lists untracked files last. */
export function fileRows(files: readonly StatusFile[], group: ChangeGroup): FileRow[] {
  return files
    .flatMap((file): FileRow[] => {
      const change = changeIn(group, file);
      return change ? [{ kind: 'file', path: file.path, name: file.path, depth: 0, file, change }] : [];
    })
    .sort((one, other) => compareNames(one.path, other.path));
}

function byNextFolder(rows: readonly FileRow[], parent: string) {
  return Map.groupBy(rows, ({ path }) => path.slice(0, path.indexOf('/', parent.length) + 1));
}

/** A folder that holds only one folder shares its row. */
function deepestSharedFolder(rows: readonly FileRow[], folder: string): string {
  const [only, ...others] = byNextFolder(rows, folder).keys();
  return only && others.length === 0 ? deepestSharedFolder(rows, only) : folder;
}

export function folderRows(
  rows: readonly FileRow[],
  closed: ReadonlySet<string>,
  parent = '',
  depth = 0,
): ListRow[] {
  const folders = byNextFolder(rows, parent);
  const files = (folders.get('') ?? []).map((row) => ({
    ...row,
    name: row.path.slice(parent.length),
    depth,
  }));
  folders.delete('');
  const above = [...folders].flatMap(([folder, inside]): ListRow[] => {
    const path = deepestSharedFolder(inside, folder);
    const isOpen = !closed.has(path);
    return [
      { kind: 'folder', path, name: path.slice(parent.length, -1), depth, isOpen },
      ...(isOpen ? folderRows(inside, closed, path, depth + 1) : []),
    ];
  });
  return [...above, ...files];
}
