import type { TreeFile } from '../../core/schemas/history';
import { compareNames } from '../../core/schemas/paths';

export interface TreeRow extends TreeFile {
  name: string;
  depth: number;
}

/** The rows below `folder`: folders first, each followed by what it holds if it is open. */
export function treeRows(
  files: readonly TreeFile[],
  open: ReadonlySet<string>,
  folder = '',
  depth = 0,
): TreeRow[] {
  const nameOf = ({ path }: TreeFile) => path.slice(folder.length).split('/', 1)[0] ?? '';
  return [...Map.groupBy(files, nameOf)]
    .map(([name, below]) => ({ name, below, file: below.find(({ path }) => path === folder + name) }))
    .sort((one, other) => Number(!!one.file) - Number(!!other.file) || compareNames(one.name, other.name))
    .flatMap(({ name, below, file }): TreeRow[] => {
      if (file) return [{ ...file, name, depth }];
      const path = folder + name;
      const inside = open.has(path) ? treeRows(below, open, `${path}/`, depth + 1) : [];
      return [{ path, type: 'directory', id: '', name, depth }, ...inside];
    });
}

/** The files whose path holds every word, in any case. */
export function matchingRows(files: readonly TreeFile[], filter: string): TreeRow[] {
  const words = filter.toLowerCase().split(/\s+/);
  return files
    .filter(({ path }) => words.every((word) => path.toLowerCase().includes(word)))
    .map((file) => ({ ...file, name: file.path, depth: 0 }));
}
