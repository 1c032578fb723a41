import { expect, test } from 'vitest';
import { checkCitations, withoutOpenLink } from '../../../core/assistant/citations';
import { Ledger } from '../../../core/assistant/ledger';
import { citationLink } from '../../../core/schemas/citation';
import { createTextStream } from './stream-text';

const link = citationLink({
  repositoryId: 'abcdef',
  path: 'src/a.ts',
  sha256: 'a'.repeat(64),
  startLine: 1,
  endLine: 40,
});
const ledger = new Ledger();
ledger.record({ citation: link });

/** Feeds a draft in letter by letter, and then the final answer. */
function printed(draft: string, final = draft): [string, string] {
  const newText = createTextStream(true);
  const prefixes = Array.from(draft, (_, index) => withoutOpenLink(draft.slice(0, index + 1)));
  const early = prefixes.map((prefix) => newText(checkCitations(prefix, ledger), 'flowing')).join('');
  return [early, newText(checkCitations(final, ledger), 'ended')];
}

test('each citation is printed once and whole, however it arrives', () => {
  expect(printed(`A a.ts:12-30, b \`src/a.ts:3\`, 见a.ts:4。c ${link} and \`x y\` end`)).toEqual([
    'A (src/a.ts:12-30), b (src/a.ts:3), 见(src/a.ts:4)。c (src/a.ts:1-40) and `x y` ',
    'end',
  ]);
});

test('a range or a list of them is printed only when it is whole', () => {
  expect(printed('At a.ts:3 to 9; a.ts:1-2, 7-8 and a.ts:4～5。好').join('')).toBe(
    'At (src/a.ts:3-9); (src/a.ts:1-2) (src/a.ts:7-8) and (src/a.ts:4-5)。好',
  );
});

test.each([
  ['It is here.', 'It is here.'],
  ['It is in src/a', 'It is in '],
  ['It is in a.ts:1', 'It is in '],
])('when the model stalls after "%s", the terminal has "%s"', (written, shown) => {
  expect(createTextStream(true)(checkCitations(written, ledger), 'stalled')).toBe(shown);
});

test('printing waits at an unverified citation, and goes on with the revision', () => {
  expect(printed('It is in b.ts:9, surely.', 'It is in a.ts:9.')).toEqual(['It is in ', '(src/a.ts:9).']);
  expect(printed('It is in b.ts:9, surely.')).toEqual(['It is in ', '(?b.ts:9), surely.']);
});

test.each(['I do not know.', 'It'])('a revision that undoes what was printed says so: %s', (final) => {
  expect(printed('It is in b.ts:9.', final)[1]).toBe(
    `\n\n---\n\nCorrected answer, in place of the above:\n\n${final}`,
  );
});
