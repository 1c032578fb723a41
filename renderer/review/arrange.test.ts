import { expect, test } from 'vitest';
import { arrangeByName, isHeldBack, refine } from './arrange';
import { spanOf } from './commit-span';
import { treeRows } from './tree-rows';

const paths = ['a/use.test.ts', 'a/use.ts', 'b/define.ts', 'c/left.ts'];
const byName = arrangeByName(
  paths.map((path) => ({ key: path, file: { path } })),
  paths.map((path) => ({ path, group: path.includes('test') ? 'tests' : 'code' })),
);
const planned = [
  { path: 'b/define.ts', group: 'code', symbols: [{ name: 'price' }], folds: [] },
  { path: 'a/use.ts', group: 'code', symbols: [], folds: [{ kind: 'movedFrom' }] },
  { path: 'a/use.test.ts', group: 'tests', symbols: [], folds: [] },
  {
    path: 'c/left.ts',
    group: 'mechanical',
    symbols: [],
    folds: [{ kind: 'movedTo', edited: 1, other: { path: 'a/use.ts' } }],
  },
];
const arranged = (keptFiles) => refine(byName, { planned, keptFiles, showsAll: false });
const outline = (entries) => entries.map(({ file, folds }) => file.path + (folds ? ' folded' : ''));

test('files that the reader has reached stay as they are, and no edit is folded at both ends of a move', () => {
  expect(outline(byName)).toEqual(['a/use.ts', 'b/define.ts', 'c/left.ts', 'a/use.test.ts']);
  expect(outline(arranged(0))).toEqual([
    'b/define.ts',
    'a/use.ts folded',
    'a/use.test.ts',
    'c/left.ts folded',
  ]);
  expect(outline(arranged(1))).toEqual(['a/use.ts', 'b/define.ts', 'a/use.test.ts', 'c/left.ts']);
  expect([0, 1].map((keptFiles) => isHeldBack(byName, { planned, keptFiles }))).toEqual([false, true]);
});

test('the filter finds symbols, and files in a closed group', () => {
  const rows = (filter) =>
    treeRows(arranged(0), { filter, toggled: new Map(), listsSymbols: false }).map(
      (row) => row.symbol?.name ?? row.entry?.key ?? row.folder ?? row.group,
    );
  expect(rows('')).toEqual([
    'b',
    'b/define.ts',
    'a',
    'a/use.ts',
    'tests',
    'a',
    'a/use.test.ts',
    'mechanical',
  ]);
  expect(rows('PRI')).toEqual(['b', 'b/define.ts', 'price']);
  expect(rows('left')).toEqual(['mechanical', 'c', 'c/left.ts']);
});

test('files of the top level get a heading only below a folder', () => {
  const [first] = arranged(0);
  const entries = ['one', 'a/two', 'three'].map((path) => ({ ...first, key: path, file: { path } }));
  const rows = treeRows(entries, { filter: '', toggled: new Map(), listsSymbols: false });
  expect(rows.map((row) => row.folder ?? row.isNested)).toEqual([false, 'a', true, '', true]);
});

test('a span of commits never crosses to another line of history', () => {
  const commits = [
    { id: 'one', parents: ['base'] },
    { id: 'side', parents: ['base'] },
    { id: 'merge', parents: ['one', 'side'] },
  ];
  expect(spanOf(commits, commits[0], commits[2])).toEqual({ from: 'base', to: 'merge' });
  expect(spanOf(commits, commits[1], commits[2])).toEqual({ from: 'one', to: 'merge' });
});
