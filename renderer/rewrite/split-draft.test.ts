import { expect, test } from 'vitest';
import { assign, commitsOf, draftOf, moveEarlier } from './split-draft';

const all = ['-2', '+2', '+9'];

test('lines are sent to a new part, which can be made the first', () => {
  const whole = draftOf([{ message: 'All', paths: ['a', 'b'] }]);
  expect(commitsOf(whole)).toEqual([{ message: 'All', paths: ['a', 'b'], lines: [] }, null]);
  expect(commitsOf(moveEarlier(assign(whole, 1, 'a', { picked: new Set(['+9']), all }), 1))).toEqual([
    { message: '', paths: [], lines: [{ path: 'a', removed: [], added: [9] }] },
    { message: 'All', paths: ['b'], lines: [{ path: 'a', removed: [2], added: [2] }] },
  ]);
});

test('a suggested file whose lines all come together again is taken whole', () => {
  const suggested = draftOf([
    { message: 'One', lines: [{ path: 'a', removed: [2], added: [2] }] },
    { message: 'Two', paths: ['b'], lines: [{ path: 'a', removed: [], added: [9] }] },
  ]);
  const joined = assign(suggested, 0, 'a', { picked: new Set(['+9']), all });
  expect(commitsOf(assign(joined, 2, 'b'))).toEqual([
    { message: 'One', paths: ['a'], lines: [] },
    null,
    { message: '', paths: ['b'], lines: [] },
  ]);
});
