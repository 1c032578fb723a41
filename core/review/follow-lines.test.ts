import { expect, test } from 'vitest';
import { followLines, Lines } from './follow-lines';

/** The commented lines end in `¶`, before and after. `|` ends a line. */
function parse(marked: string) {
  const texts = marked.split('|');
  const numbers = texts.flatMap((text, index) => (text.endsWith('¶') ? index + 1 : []));
  const range = numbers.length > 0 ? { startLine: numbers[0] ?? 0, endLine: numbers.at(-1) ?? 0 } : null;
  return { file: new Lines(texts.map((text) => text.replace('¶', ''))), range };
}

const fn = (name: string, ...body: string[]) =>
  `function ${name}() {|${body.map((line) => `  ${line}|`).join('')}}||`;
const [plain, marked] = ['return null;', 'return null;¶'];

test.each([
  ['lines are added above', fn('a', marked), fn('z', 'go();') + fn('a', 'first();', marked)],
  ['its twin is deleted', fn('a', plain) + fn('b', marked), fn('b', marked)],
  ['it is deleted, and its twin stays', fn('b', plain) + fn('a', marked) + fn('c'), fn('b', plain) + fn('c')],
  ['twins swap places', fn('a', marked) + fn('b', plain), fn('b', plain) + fn('a', marked)],
  ['a twin is added after it', fn('a', marked) + fn('c'), fn('a', marked) + fn('b', plain) + fn('c')],
  [
    'it is edited, and a twin appears',
    fn('a', marked) + fn('c'),
    fn('a', 'return 1;') + fn('b', plain) + fn('c'),
  ],
  ['its function is renamed', fn('a', 'go();', marked), fn('b', 'go();', marked)],
  [
    'it is wrapped',
    fn('a', marked) + fn('b', plain),
    fn('a', 'if (x) {', `  ${marked}`, '}') + fn('b', plain),
  ],
  ['a line comes into its range', fn('a', 'one();¶', 'two();¶'), fn('a', 'one();¶', 'new();', 'two();¶')],
  ['a line of its range is edited', fn('a', 'one();¶', 'two();¶'), fn('a', 'one();', 'three();')],
  ['it is a bracket', 'if (a) {|  b();|}¶|if (c) {|  d();|}', 'if (c) {|  d();|}|if (a) {|  b();|}¶'],
  ['all lines are alike, and one goes', 'x|x¶|x|x', 'x|x|x'],
])('%s', (_, before, after) => {
  const [earlier, later] = [parse(before), parse(after)];
  expect(earlier.range && followLines(earlier.file, later.file, earlier.range)).toEqual(later.range);
});
