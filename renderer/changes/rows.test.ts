import { expect, test } from 'vitest';
import { columnsFor, fileRows, folderRows } from './rows';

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

test('files take two columns only if that brings them all into view', () => {
  const room = { width: 540, height: 484 };
  expect(columnsFor([24, 6], room)).toBe(2);
  expect(columnsFor([12, 6], room)).toBe(1);
  expect(columnsFor([200], room)).toBe(1);
  expect(columnsFor([24, 6], { ...room, width: 300 })).toBe(1);
  expect(columnsFor([24, 6], { ...room, height: 814 })).toBe(1);
});
