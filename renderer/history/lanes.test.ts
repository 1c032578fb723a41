import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type GraphRow, layOutLanes, shortLineRows } from './lanes';
import { indexRows } from './rows';

/** Each commit is given as how many rows below it its parents are. */
function history(distances: readonly (readonly number[])[]) {
  return indexRows(
    distances.map((offsets, index) => ({
      id: String(index),
      parents: [...new Set(offsets)]
        .filter((offset) => index + offset < distances.length)
        .map((offset) => String(index + offset)),
    })),
  );
}

function draw(rows: ReturnType<typeof history>, trunk: string): GraphRow[] {
  const lanes = layOutLanes(rows, trunk);
  return Array.from({ length: rows.length }, (_, index) => lanes.rowAt(index));
}

/** Follows a line down the picture as an eye would, to the dot where it ends. */
function follow(picture: readonly GraphRow[], from: number, lane: number): number {
  const next = picture[from + 1];
  if (next?.above.some((line) => line.lane === lane)) return from + 1;
  return next?.passing.some((line) => line.lane === lane) ? follow(picture, from + 1, lane) : -1;
}

const distance = fc.oneof(
  { weight: 4, arbitrary: fc.integer({ min: 1, max: 5 }) },
  fc.integer({ min: 1, max: 90 }),
);
const histories = fc.array(fc.array(distance, { maxLength: 3 }), {
  minLength: 1,
  maxLength: 150,
  size: 'max',
});
const lanesOf = (lines: readonly { lane: number }[]) => lines.map(({ lane }) => lane).sort();

test('every line leads from a commit to its parent, and only a far parent may have a stub instead', () => {
  fc.assert(
    fc.property(histories, fc.nat(20), (distances, trunk) => {
      const rows = history(distances);
      const picture = draw(rows, String(trunk));
      for (const [index, { dot, above, below, passing, hasFarParent }] of picture.entries()) {
        const parents = (rows.at(index)?.parents ?? []).map(Number);
        const reached = below.map(({ lane }) => follow(picture, index, lane));
        const stubbed = parents.filter((parent) => !reached.includes(parent));
        const before = picture[index - 1];
        expect({
          reached,
          hasFarParent,
          wrongStubs: stubbed.filter(
            (parent) => parent - index <= shortLineRows || !picture[parent]?.hasFarChild,
          ),
          crossesDot: passing.some(({ lane }) => lane === dot.lane),
          entering: lanesOf([...above, ...passing]),
        }).toEqual({
          reached: parents.filter((parent) => !stubbed.includes(parent)),
          hasFarParent: stubbed.length > 0,
          wrongStubs: [],
          crossesDot: false,
          entering: before ? [...new Set(lanesOf([...before.below, ...before.passing]))] : [],
        });
      }
    }),
    { seed: 2, numRuns: 150 },
  );
});

test('the trunk and its first parents have lane 0 to themselves, in whatever order rows are asked for', () => {
  fc.assert(
    fc.property(histories, fc.nat(20), (distances, trunk) => {
      const rows = history(distances);
      const chain: number[] = [];
      for (let row = rows.at(trunk); row; row = rows.at(rows.indexOf(row.parents?.[0])))
        chain.push(Number(row.id));
      const picture = draw(rows, String(trunk));
      expect(picture.flatMap(({ dot }, index) => (dot.lane === 0 ? [index] : []))).toEqual(chain);
      expect(layOutLanes(rows, String(trunk)).rowAt(picture.length - 1)).toEqual(picture.at(-1));
    }),
    { seed: 3, numRuns: 100 },
  );
});

test('three hundred old branches take four lanes', () => {
  const rows = history([...Array(300).fill([301]), ...Array(301).fill([1])]);
  expect(layOutLanes(rows, '300').widthOf(0, 600)).toBe(4);
});
