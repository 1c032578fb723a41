import { expect, test } from 'vitest';
import type { RebaseRow } from '../../core/schemas/plan';
import { applySteps, canSetAction, moveRows, setAction, stepRows, stepsOf } from './rebase-steps';

function row(commit: string, change: Partial<RebaseRow> = {}): RebaseRow {
  const originalMessage = change.originalMessage ?? commit.toUpperCase();
  return {
    commit,
    action: 'pick',
    details: { id: commit, parents: [], subject: originalMessage, author: '', email: '', date: '' },
    originalMessage,
    merge: false,
    segment: 0,
    branches: [],
    branchesFollow: true,
    alreadyUpstream: false,
    published: false,
    ...change,
  };
}

const order = (rows: RebaseRow[]) => rows.map(({ commit }) => commit).join('');

test('a commit moves either way, but not past a merge', () => {
  const rows = [row('a'), row('b'), row('c'), row('m', { merge: true }), row('d', { segment: 1 })];
  expect(
    [moveRows(rows, new Set('a'), 3), moveRows(rows, new Set('c'), 0), stepRows(rows, new Set('ab'), 1)].map(
      (moved) => order(moved ?? []),
    ),
  ).toEqual(['bcamd', 'cabmd', 'cabmd']);
  expect([-1, 0, 1, 2, 3, 4, 5].filter((to) => moveRows(rows, new Set('c'), to))).toEqual([0, 1]);
});

test('several commits are squashed into the oldest of them, wherever they are', () => {
  const rows = setAction([row('a'), row('b'), row('c'), row('d')], new Set('bd'), 'fixup');
  expect(rows.map(({ commit, action }) => `${action} ${commit}`)).toEqual([
    'pick a',
    'pick b',
    'fixup d',
    'pick c',
  ]);
});

test('a commit can be squashed only into one that is kept above it', () => {
  const rows = [row('a', { action: 'drop' }), row('b'), row('c'), row('d', { segment: 1 })];
  expect(rows.map((_, index) => canSetAction(rows, index, 'squash'))).toEqual([false, false, true, false]);
});

test('a squash starts from the messages above it, and a message typed for another action is not sent', () => {
  const steps = stepsOf([
    row('a', { action: 'reword', message: 'Better' }),
    row('b', { action: 'fixup', message: 'Typed while it was a squash' }),
    row('c', { action: 'drop' }),
    row('d', { action: 'squash', originalMessage: 'squash! A\n\nMore' }),
    row('e', { action: 'squash' }),
  ]);
  expect(steps.map(({ message }) => message)).toEqual([
    'Better',
    undefined,
    undefined,
    'Better\n\nMore',
    'Better\n\nMore\n\nE',
  ]);
});

test('edits outlast a new commit on the branch', () => {
  const rows = applySteps(
    [row('a'), row('b'), row('c')],
    [
      { commit: 'b', action: 'reword', message: 'Typed' },
      { commit: 'a', action: 'drop' },
    ],
  );
  expect(stepsOf(rows)).toEqual([
    { commit: 'b', action: 'reword', message: 'Typed' },
    { commit: 'a', action: 'drop' },
    { commit: 'c', action: 'pick' },
  ]);
});
