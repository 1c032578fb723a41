import { expect, test } from 'vitest';
import { findConflicts } from '../../core/schemas/conflict-markers';
import { findSameConflict, locateInSide } from './locate';

const result = ['new', 'a', 'x', 'b', '<<<<<<< HEAD', 'x', '=======', '>>>>>>> other', 'c'];
const [conflict] = findConflicts(result);

test('lines that stand twice are told apart by what surrounds them', () => {
  expect(locateInSide(['a', 'x', 'b', 'x', 'c'], result, conflict, conflict.ours)).toEqual({
    startLine: 4,
    endLine: 4,
  });
});

test('a side that removed the lines gives the line before', () => {
  expect(locateInSide(['a', 'x', 'b', 'c'], result, conflict, conflict.theirs)).toEqual({
    startLine: 3,
    endLine: 3,
  });
});

test('the base is found between the surrounding lines when the markers leave it out', () => {
  expect(locateInSide(['a', 'x', 'b', 'p', 'q', 'c'], result, conflict, null)).toEqual({
    startLine: 4,
    endLine: 5,
  });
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
