/**
 * For each path, as few of its last parts as tell it from the others: `auth/index.ts` beside `http/index.ts`,
 * and the name alone where no other path has that name.
 */
export function shortestUniquePaths(paths: Iterable<string>, separator: RegExp = /\//): Map<string, string> {
  const split = [...new Set(paths)].map((path) => ({ path, parts: path.split(separator) }));
  const shortest = new Map<string, string>();
  for (let length = 1, left = split; left.length > 0; length++) {
    const byEnd = Map.groupBy(left, ({ parts }) => parts.slice(-length).join('/'));
    for (const [end, group] of byEnd) {
      for (const { path, parts } of group)
        if (group.length === 1 || parts.length <= length) shortest.set(path, end);
    }
    left = left.filter(({ path }) => !shortest.has(path));
  }
  return shortest;
}
