import { baseName, compareNames, parentFolder } from '../../core/schemas/paths';

export interface TreeRow {
  path: string;
  name: string;
  depth: number;
  isFolder: boolean;
}

/**
 * Indexes paths by folder, and returns a function that lists the rows for a set of open folders. A folder that
 * holds only one other shares a row with it.
 */
export function indexTree(paths: readonly string[]): (open: ReadonlySet<string>) => TreeRow[] {
  const children = new Map<string, string[]>([['', []]]);
  function add(path: string) {
    const parent = parentFolder(path);
    if (!children.has(parent)) {
      children.set(parent, []);
      add(parent);
    }
    children.get(parent)?.push(path);
  }
  for (const path of paths) add(path);

  const sorted = new Set<string>();
  function childrenOf(folder: string): string[] {
    const own = children.get(folder) ?? [];
    if (sorted.has(folder)) return own;
    sorted.add(folder);
    // The index can have a file where the disk has a folder of the same name.
    const distinct = [...new Set(own)].sort(
      (one, other) =>
        Number(children.has(other)) - Number(children.has(one)) ||
        compareNames(baseName(one), baseName(other)),
    );
    children.set(folder, distinct);
    return distinct;
  }

  function innermost(path: string): string {
    const own = children.get(path);
    return own?.length === 1 && own[0] && children.has(own[0]) ? innermost(own[0]) : path;
  }

  function* rowsIn(folder: string, depth: number, open: ReadonlySet<string>): Generator<TreeRow> {
    for (const path of childrenOf(folder).map(innermost)) {
      const isFolder = children.has(path);
      yield { path, name: path.slice(folder ? folder.length + 1 : 0), depth, isFolder };
      if (isFolder && open.has(path)) yield* rowsIn(path, depth + 1, open);
    }
  }
  return (open) => [...rowsIn('', 0, open)];
}
