import { expect, test } from 'vitest';
import { fitPanes } from './fit-panes';

const panes = [
  { id: 'branches', width: 230, minWidth: 180, growth: 0.1 },
  { id: 'history', width: 400, minWidth: 280, growth: 0.3 },
];
const untouched = { alone: {}, withAssistant: {} };
const sum = (widths: number[]) => widths.reduce((total, width) => total + width);

test.each([1280, 1440, 1680, 2560])(
  'in a window of %i, the assistant takes nothing from the code',
  (width) => {
    expect(sum(fitPanes(panes, width, 300, untouched)) + 300).toBeLessThanOrEqual(
      sum(fitPanes(panes, width, 0, untouched)),
    );
  },
);

test('a narrow window narrows the last list, and then folds the first', () => {
  expect([1280, 1150, 1000].map((width) => fitPanes(panes, width, 0, untouched))).toEqual([
    [230, 400],
    [230, 300],
    [0, 380],
  ]);
});

test('chosen widths hold, but never squeeze the code out', () => {
  const chosen = { alone: { branches: 0, history: 900 }, withAssistant: { branches: 200, history: 10 } };
  expect(fitPanes(panes, 1280, 0, chosen)).toEqual([0, 900]);
  expect(fitPanes(panes, 900, 0, chosen)).toEqual([0, 620]);
  expect(fitPanes(panes, 1280, 300, chosen)).toEqual([200, 280]);
});
