import { expect, test } from 'vitest';
import { layOutDiff, numberLines } from './layout';
import { withFolds } from './proved-folds';

const run = (kind, oldStart, newStart, ...lines) => ({
  kind,
  oldStart,
  newStart,
  lines: lines.map((line) => `${line}\n`),
});

/** Each row's text, with the folds above it. */
function drawn(runs, folds, opened = [], isSplit = false) {
  const { columns, hunks, provedBelow } = layOutDiff(
    withFolds(numberLines(runs), folds),
    [],
    isSplit,
    opened,
  );
  const bars = (proved = []) =>
    proved.map(({ fold, count, isOpen }) => `[${isOpen ? 'open ' : ''}${fold.kind} ${count}]`);
  const rows = columns[0].flatMap((_, row) => [
    ...bars(hunks.find(({ firstRow }) => firstRow === row)?.provedAbove),
    columns.map((column) => column[row]?.text ?? '').join('|'),
  ]);
  return [...rows, ...bars(provedBelow)];
}

test('an edit inside a formatted block is shown with its old line beside it', () => {
  const runs = [run('removed', 1, 1, 'a ', 'b1', 'c '), run('added', 4, 1, 'a', 'b2', 'c')];
  const parts = [1, 3].map((line) => ({ removed: [line], added: [line] }));
  const fold = { kind: 'formatting', parts };
  expect(drawn(runs, [fold])).toEqual(['[formatting 2]', 'b1', 'b2', '[formatting 2]']);
  expect(drawn(runs, [fold], [], true)).toEqual(['[formatting 2]', 'b1|b2', '[formatting 2]']);
  expect(drawn(runs, [fold], [fold], true)).toEqual(['[open formatting 4]', 'a |a', 'b1|b2', 'c |c']);
});

test('lines that were edited or dropped in a move are shown where the code arrived', () => {
  const replaced = [
    { above: 2, number: 41, text: 'was\n' },
    { above: 5, number: 44, text: 'dropped\n' },
  ];
  const fold = {
    kind: 'movedFrom',
    other: { path: 'old.ts' },
    replaced,
    parts: [{ removed: [], added: [1, 3, 4] }],
  };
  expect(drawn([run('added', 1, 1, 'a', 'is', 'c', 'd')], [fold])).toEqual([
    '[movedFrom 1]',
    'was',
    'is',
    '[movedFrom 2]',
    'dropped',
  ]);
});
