import { parentFolder } from '../../schemas/paths';

/**
 * Puts each file after those whose changes it uses, and keeps a folder's files together where that allows.
 * Of files that use each other, the one that needs the fewest others comes first. Ties keep the given order.
 */
export function inReadingOrder(
  paths: readonly string[],
  needsOf: (path: string) => Iterable<string>,
): string[] {
  const known = new Set(paths);
  const waiting = paths.map((path) => ({
    path,
    folder: parentFolder(path),
    needs: new Set([...needsOf(path)].filter((other) => other !== path && known.has(other))),
  }));
  const ordered: string[] = [];
  let folder: string | undefined;
  while (waiting.length > 0) {
    let index = waiting.findIndex((file) => file.folder === folder && file.needs.size === 0);
    if (index < 0) {
      // A folder that waits for no other can be read in one go.
      const blocked = new Set(
        waiting.flatMap((file) =>
          file.needs.values().some((path) => parentFolder(path) !== file.folder) ? file.folder : [],
        ),
      );
      const costs = waiting.map((file) => 2 * file.needs.size + Number(blocked.has(file.folder)));
      index = costs.indexOf(costs.reduce((least, cost) => Math.min(least, cost)));
    }
    const [next] = waiting.splice(index, 1);
    if (!next) break;
    ordered.push(next.path);
    folder = next.folder;
    for (const { needs } of waiting) needs.delete(next.path);
  }
  return ordered;
}
