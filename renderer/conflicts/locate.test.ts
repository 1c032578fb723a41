import { expect, test } from 'vitest';
import { findConflicts } from '../../core/schemas/conflict-markers';
import { findPassage, findSameConflict } from './locate';

test('an offer is made only for a conflict that is as it was read', () => {
  const passage = (ours, certain) => ({ ours: { lines: [ours] }, theirs: { lines: ['y'] }, certain });
  const conflicts = findConflicts(['<<<<<<< a', 'x', '=======', 'y', '>>>>>>> b']);
  const offerAmong = (...passages) => findPassage(passages, conflicts, conflicts[0])?.certain;
  expect(offerAmong(passage('w', ['other']), passage('x', ['own']))).toEqual(['own']);
  expect(offerAmong(passage('before an edit', ['old']))).toBeNull();
  expect(offerAmong(passage('x', ['first']), passage('x', ['second']))).toBeNull();
});

test('a conflict is found again after other edits, and its twin is not taken for it', () => {
  const block = ['<<<<<<< a', 'x', '=======', 'y', '>>>>>>> b'];
  const lines = ['one', ...block, 'two', '', '', '', 'three', ...block];
  const [first] = findConflicts(lines);
  const startIn = (now: string[]) =>
    first &&
    findSameConflict({ lines, conflict: first }, { lines: now, conflicts: findConflicts(now) })?.start;
  expect(startIn(lines.toSpliced(11, 5, 'resolved'))).toBe(2);
  expect(startIn(lines.toSpliced(1, 5, 'resolved'))).toBeUndefined();
  expect(startIn(lines.with(2, 'edited'))).toBeUndefined();
});
