import { expect, test } from 'vitest';
import { indexTree } from './tree-rows';

test('folders come first, lone folders share a row, and only open ones are listed', () => {
  const rowsFor = indexTree([
    'a10',
    'a2',
    'src/main/java/App.java',
    'src/main/java/x/Y.java',
    'was',
    'was/file',
  ]);
  const lines = (...open: string[]) =>
    rowsFor(new Set(open)).map(({ depth, name }) => ' '.repeat(depth) + name);
  expect(lines()).toEqual(['src/main/java', 'was', 'a2', 'a10']);
  expect(lines('src/main/java', 'was')).toEqual([
    'src/main/java',
    ' x',
    ' App.java',
    'was',
    ' file',
    'a2',
    'a10',
  ]);
});
