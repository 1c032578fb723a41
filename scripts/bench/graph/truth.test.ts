import { expect, test } from 'vitest';
import { sampleOf, score } from './truth';

const at = (path: string, line = 1) => ({ path, line });

test('a calling file counts once, and only if the compiler saw it', async () => {
  const calls = [at('right', 1), at('right', 2), at('missed'), at('missed too')];
  const truth = {
    files: ['right', 'missed', 'missed too', 'false'],
    functions: [{ name: 'save', ...at('right'), calls }],
  };
  const result = await score(truth, async () => [at('right', 2), at('false'), at('false', 9), at('unseen')]);
  expect(result).toMatchObject({ right: 1, precision: 1 / 2, recall: 1 / 3 });
});

test('a call that the compiler could not resolve is neither right nor false', async () => {
  const truth = {
    files: ['file'],
    functions: [{ name: 'save', ...at('file'), calls: [] }],
    unjudged: [{ name: 'save', ...at('file', 2) }],
  };
  const result = await score(
    truth,
    async () => [at('file', 2), at('file', 3)],
    ({ line }) => String(line),
  );
  expect(result).toMatchObject({ right: 0, wrong: [{ call: at('file', 3) }] });
});

test('the sample does not depend on the order in which functions are found', () => {
  const functions = Array.from({ length: 1000 }, (_, line) => ({ name: 'save', ...at('file', line) }));
  expect(sampleOf(functions)).toHaveLength(400);
  expect(sampleOf(functions.toReversed())).toEqual(sampleOf(functions));
});
