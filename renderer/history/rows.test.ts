import { expect, test } from 'vitest';
import { Ancestry } from './ancestry';
import { indexRows, rowsBetween, withOlderRows } from './rows';

const rowsOf = (ids: string) => [...ids].map((id) => ({ id }));

test.each([
  ['a new commit', 'xab', 'xabcde'],
  ['an amended commit', 'xbc', 'xbcde'],
  ['more new commits than a page holds', 'xyz', 'xyzabcde'],
  ['an old commit that moved up', 'dab', 'dabce'],
])('until the walk is done, %s keeps the older rows below the first page', (_, page, expected) => {
  const rows = withOlderRows(rowsOf(page), indexRows(rowsOf('abcde')));
  expect(rowsBetween(rows, 0, 99)).toEqual(rowsOf(expected));
  expect([...'abcdexyz'].map(rows.indexOf)).toEqual([...'abcdexyz'].map((id) => expected.indexOf(id)));
});

test('a walked history finds each commit, also among ids that begin alike', () => {
  const [a, b, c, absent] = ['0000001a', '0000001b', '0000002c', '0000001d'];
  const rows = new Ancestry();
  rows.add(`${a} ${b} ${c}\n${b} ${c}\n`);
  rows.add(`${c}\n`);
  expect(rowsBetween(rows, 0, 99)).toEqual([
    { id: a, parents: [b, c] },
    { id: b, parents: [c] },
    { id: c, parents: [] },
  ]);
  expect([a, b, c, absent, 'HEAD', undefined].map((id) => rows.indexOf(id))).toEqual([0, 1, 2, -1, -1, -1]);
});
