import { expect, test } from 'vitest';
import { CheckOutput } from './check-output';

function outputOf(...chunks: string[]) {
  const output = new CheckOutput('/scratch/shop');
  for (const chunk of chunks) output.add(chunk, output);
  output.end();
  return output;
}

test('a log is plain text with the paths of the repository', () => {
  expect(outputOf('\x1b[3', '1mred\x1b[0m\r\n10%\r100%\nat /scratch/', 'shop/a.js').log).toBe(
    'red\n100%\nat ./a.js\n',
  );
});

test('a long log keeps its start and end, and a failure in its middle still counts', () => {
  const noise = 'a line of no interest\n'.repeat(20_000);
  const output = outputOf('first\n', noise, 'FAIL hidden\n', noise, 'x'.repeat(2_000_000), '\nlast\n');
  expect(output.log).toMatch(/^first\n.*characters left out.*\nlast\n$/s);
  expect(output.log.length).toBeLessThan(70_000);
  expect(output.newFailuresSince(outputOf(noise))).toEqual(['FAIL hidden']);
});

test.each([
  ['a moved line', 'a.ts(3,1): error TS2304: x (12 ms)', 'a.ts(9,1): error TS2304: x (1.2s)', []],
  ['the same error twice', 'a.py:1:1: F401 x', 'a.py:1:1: F401 x\na.py:7:1: F401 x', ['a.py:1:1: F401 x']],
  ['a mended failure', 'FAILED a\nFAILED b\n2 failed in 1s', 'FAILED a\n1 failed, 1 passed in 2s', []],
  ['one failure for another', 'FAILED a\n1 failed', 'FAILED b\n1 failed', ['FAILED b']],
  ['one case for another', 'FAILED t.py::sum[1]', 'FAILED t.py::sum[2]', ['FAILED t.py::sum[2]']],
  ['a renumbered test', 'not ok 1 - a', 'not ok 2 - a', []],
  ['a passing test of errors', 'FAIL a', 'FAIL a\n✓ throws an error\ntest fails_well ... ok', []],
  ['a plain list', '[warn] a.js', '[warn] a.js\n[warn] b.js', ['[warn] b.js']],
  ...['make: *** [Makefile:2: lint] Error 1', 'error Command failed with exit code 1.'].map(
    (last): [string, string, string, string[]] => [
      `a plain list, then ${last}`,
      `a.js\n${last}`,
      `a.js\nb.js\n${last}`,
      ['b.js'],
    ],
  ),
  ['a higher total', 'Failures: 1', 'Failures: 2', [expect.stringContaining('more failures')]],
])('compares two failing runs: %s', (_name, before, after, added) => {
  expect(outputOf(after).newFailuresSince(outputOf(before))).toEqual(added);
});
