import { expect, test } from 'vitest';
import type { LineRun } from '../../../core/schemas/diff';
import { changeRows, hunkAround, layOutDiff, linesIn, numberLines } from './layout';
import { changedWords } from './words';

/** From lines written as in a patch. */
function linesFrom(...patch: string[]) {
  const next = { oldStart: 1, newStart: 1 };
  const runs = patch.map((line): LineRun => {
    const kind = line[0] === '-' ? 'removed' : line[0] === '+' ? 'added' : 'context';
    const run: LineRun = { kind, ...next, lines: [`${line.slice(1)}\n`] };
    if (kind !== 'added') next.oldStart++;
    if (kind !== 'removed') next.newStart++;
    return run;
  });
  return numberLines(runs);
}

const same = (count: number) => Array<string>(count).fill('   same');

test('changes up to six lines apart share a hunk, as in Git', () => {
  const hunksWith = (gap: number) => layOutDiff(linesFrom('+a', ...same(gap), '-b'), [], false).hunks;
  expect(hunksWith(6)).toHaveLength(1);
  expect(hunksWith(7)).toMatchObject([
    { foldedAbove: { count: 0 } },
    { firstRow: 4, foldedAbove: { start: 5, count: 1 } },
  ]);
});

test('folded lines unfold a stretch at a time', () => {
  const lines = linesFrom(...same(30), '-a', '+b', ...same(10));
  expect(layOutDiff(lines, [], false)).toMatchObject({
    hunks: [{ foldedAbove: { start: 1, count: 27 } }],
    foldedBelow: { start: 35, count: 7 },
  });
  const unfolded = [
    { start: 8, count: 20 },
    { start: 35, count: 7 },
  ];
  expect(layOutDiff(lines, unfolded, false)).toMatchObject({
    hunks: [{ foldedAbove: { count: 7 } }],
    foldedBelow: { count: 0 },
  });
});

test('nothing is folded below a removed last line', () => {
  expect(layOutDiff(linesFrom(' a', '-b'), [], false).foldedBelow.count).toBe(0);
});

test('split rows pair the sides off, and a row stands for both', () => {
  const layout = layOutDiff(linesFrom('-a', '-b', '+A', ' c', '-d', '+D', '+E'), [], true);
  expect(layout.columns.map((column) => column.map((line) => line?.text ?? '_').join(''))).toEqual([
    'abcd_',
    'A_cDE',
  ]);
  expect(linesIn(layout, [{ first: 0, end: 1 }]).map(({ text }) => text)).toEqual(['a', 'A']);
  expect(linesIn(layout, [hunkAround(layout, 2)])).toHaveLength(7);
  expect(changeRows(layout)).toEqual([0, 3]);
});

test('a lone carriage return stays within its line', () => {
  expect(linesFrom('+a\rb\r')).toMatchObject([{ text: 'a␍b', end: '\r\n' }]);
});

test('changed words are found across the lines of a change, and not in lines that are all new', () => {
  const words = (...patch: string[]) =>
    linesFrom(...patch).map((line) => changedWords(line).map((span) => line.text.slice(...span).trim()));
  expect(
    words('-const token = session.token();', '+// Renews it', '+const token = await session.token();'),
  ).toEqual([[], [], ['await']]);
  expect(words('-保存文件失败 😀', '+保存文件成功 😀')).toEqual([['失败'], ['成功']]);
});
