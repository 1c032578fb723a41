import { expect, test } from 'vitest';
import { fileRows, folderRows } from './rows';

const files = ['z.md', 'src/http/b10.ts', 'src/http/b2.ts', 'src/main.ts', 'docs/a/b/c.md'].map((path) => ({
  path,
  staged: null,
  unstaged: 'modified' as const,
}));

const outline = (...closed: string[]) =>
  folderRows(fileRows(files, 'unstaged'), new Set(closed)).map(({ depth, name }) => ' '.repeat(depth) + name);

test('a tree puts folders first, and a chain of lone folders on one row', () => {
  expect(outline()).toEqual(['docs/a/b', ' c.md', 'src', ' http', '  b2.ts', '  b10.ts', ' main.ts', 'z.md']);
});

test('a closed folder hides what it holds', () => {
  expect(outline('src/', 'docs/a/b/')).toEqual(['docs/a/b', 'src', 'z.md']);
});
