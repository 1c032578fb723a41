import { expect, test } from 'vitest';
import { patchLines } from './patch-lines';

test('numbers the lines of each hunk, and takes no content for a header', () => {
  const patch =
    '@@ -3,2 +5,2 @@\n @@ -1 +1 @@\n--x\r\n++y\r\n@@ -20 +22 @@\n-a\n\\ No newline at end of file\n';
  expect(patchLines(patch).map(({ kind, number, text }) => `${kind} ${number} ${text}`)).toEqual([
    'hunk null @@ -3,2 +5,2 @@',
    'kept 5 @@ -1 +1 @@',
    'removed 4 -x',
    'added 6 +y',
    'hunk null @@ -20 +22 @@',
    'removed 20 a',
    'remark null  No newline at end of file',
  ]);
  expect(patchLines('')).toEqual([]);
});
