import { expect, test } from 'vitest';
import { type Ref, refLabel } from '../../core/schemas/git';
import { branchTree, matchingBranches, sortBranches } from './branch-rows';

const branches = sortBranches(
  [
    'heads/fix/10',
    'heads/fix/9',
    'heads/bot/npm/a',
    'heads/bot/npm/b',
    'heads/Alpha',
    'heads/main',
    'remotes/origin/fix/9',
    'tags/v1',
  ].map(
    (name): Ref => ({
      kind: name.startsWith('heads') ? 'branch' : name.startsWith('tags') ? 'tag' : 'remote',
      ...{
        name: refLabel(`refs/${name}`),
        fullName: `refs/${name}`,
        commit: '',
        current: false,
        upstream: null,
        date: '',
      },
    }),
  ),
);

test('branches form a tree, with the default one first and numbers in their order', () => {
  const rows = branchTree(branches, new Map([['refs/heads/bot/npm/', false]]));
  expect(rows.map(({ depth, label }) => ' '.repeat(depth) + label)).toEqual([
    'main',
    'Alpha',
    'bot/npm',
    'fix',
    ' 9',
    ' 10',
    'origin',
    ' fix',
    '  9',
  ]);
  expect(rows.at(-1)?.parent).toBe(rows.at(-2)?.key);
});

test('the filter takes words and states, and a branch whose state is not known meets no condition', () => {
  const stateOf = ({ fullName: ref, name }: Ref) =>
    name === 'fix/9'
      ? { ref, tip: '', ahead: 1, behind: 0, comparedWith: null, isGone: true, merged: null }
      : undefined;
  const names = (filter: string) => matchingBranches(branches, filter, stateOf).map(({ label }) => label);
  expect(names('9 FIX')).toEqual(['fix/9', 'origin/fix/9']);
  expect(names('fix is:gone')).toEqual(['fix/9']);
  expect(names('is:unmerged')).toEqual(['fix/9']);
  expect(names('is:merged')).toEqual([]);
});
