import { expect, test } from 'vitest';
import { graphOf } from '../../../testing/graph';

test('each name is found in just its files, before the chunks are merged and after', async () => {
  const numbers = Array.from({ length: 400 }, (_, number) => number);
  const namesIn = (number: number) => [`a${number}`, `b${number}`, `c${number}`, `shared${number % 200}`];
  const graph = await graphOf(
    Object.fromEntries(numbers.map((number) => [`${number}.ts`, `export let ${namesIn(number).join()}`])),
  );
  const pathsOf = (name: string) => graph.symbolsNamed(name).map(({ path }) => path);
  for (const number of numbers)
    for (const name of namesIn(number).slice(0, 3)) expect(pathsOf(name)).toEqual([`${number}.ts`]);
  expect(pathsOf('shared150')).toEqual(['150.ts', '350.ts']);
  expect(pathsOf('absent')).toEqual([]);
  expect([...new Set(graph.symbolsInFilesMatching('ared19').map(({ path }) => path))]).toHaveLength(22);
});
