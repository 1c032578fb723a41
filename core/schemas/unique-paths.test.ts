import { expect, test } from 'vitest';
import { shortestUniquePaths } from './unique-paths';

test.each([
  { paths: ['src/a.ts', 'src/b.ts', 'src/a.ts'], ends: ['a.ts', 'b.ts'] },
  { paths: ['src/auth/index.ts', 'src/http/index.ts'], ends: ['auth/index.ts', 'http/index.ts'] },
  { paths: ['a/src/x', 'b/src/x', 'b/lib/x'], ends: ['a/src/x', 'b/src/x', 'lib/x'] },
  { paths: ['x', 'src/x', 'old/src/x'], ends: ['x', 'src/x', 'old/src/x'] },
])('$paths are told apart as $ends', ({ paths, ends }) => {
  const shortest = shortestUniquePaths(paths);
  expect([...new Set(paths)].map((path) => shortest.get(path))).toEqual(ends);
});
