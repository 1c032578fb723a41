import { expect, test } from 'vitest';
import { indexRows, withOlderRows } from './rows';

const rowsOf = (ids: string) => [...ids].map((id) => ({ id }));

test.each([
  ['a new commit', 'xab', 'xabcde'],
  ['an amended commit', 'xbc', 'xbcde'],
  ['more new commits than a page holds', 'xyz', 'xyzabcde'],
  ['an old commit that moved up', 'dab', 'dabce'],
])('until the walk is done, %s keeps the older rows below the first page', (_, page, expected) => {
  expect(withOlderRows(rowsOf(page), indexRows(rowsOf('abcde')))).toEqual(rowsOf(expected));
});
