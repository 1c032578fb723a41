import fc from 'fast-check';
import { expect, test } from 'vitest';
import { secretMask } from '../masking/masking';
import { anyDigit, findRequiredTexts } from './required-texts';
import { escapeRegex, findOffsets } from './ripgrep';

const required = (query: string, regex = true) => findRequiredTexts({ query, regex, caseSensitive: false });

test.each([
  [String.raw`class \w+Store\(`, [['class ', 'Store(']]],
  [
    String.raw`^(?:get|put)+Files?\b`,
    [
      ['get', 'File'],
      ['put', 'File'],
    ],
  ],
  [String.raw`(?i)token=\[masked secret\]$`, [['token=']]],
  [String.raw`log(?:in)?\"\n`, [['log', '"']]],
  [String.raw`\b\d{3}-[0-9]+x\d*`, [[`${anyDigit.repeat(3)}-${anyDigit}`, 'x']]],
  ['go😀?', [['go']]],
  ['用户.*登录', [['用户', '登录']]],
])('%s requires its literal text', async (query, texts) => {
  expect(await required(query)).toEqual(texts);
});

test.each([
  '.',
  String.raw`\w+ SECRET`,
  'Zq7|ſecret',
  'log|',
  String.raw`log\pL?`,
  String.raw`log\x41`,
  '(?x) log in',
  'log[[:alpha:]]',
  'log[]x[y]]',
  'log{ 2 }',
  String.raw`\<log`,
])('%s requires nothing', async (query) => expect(await required(query)).toBeNull());

test('a literal query is required whole, unless it can match a mask', async () => {
  expect(await required('secret', false)).toEqual([['secret']]);
  expect(await required('key = [masked', false)).toEqual([['key = ']]);
});

test('a line that matches once it is masked has the required texts, whatever its secret', async () => {
  const piece = fc.constantFrom(
    ...String.raw`x y m t ask \[ \] . .* \w+ \s x? y+ (?:x|\[m) (y|t\])* [^x] | ^ $`.split(' '),
  );
  const side = fc.string({ unit: fc.constantFrom(...'xymt[ '), maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(
      fc.array(piece, { minLength: 1, maxLength: 4 }),
      side,
      side,
      async (pieces, before, after) => {
        const query = pieces.join('');
        const lists = await required(query);
        if (!lists || !new RegExp(query, 'u').test(before + secretMask + after)) return;
        const prefilter = new RegExp(lists.map((texts) => texts.map(escapeRegex).join('.*')).join('|'));
        expect(`${before}0${after}`).toMatch(prefilter);
      },
    ),
    { numRuns: 3000 },
  );
});

test('an anchor for a whole text matches at a line, or is refused', async () => {
  const find = (query: string) =>
    findOffsets(
      Buffer.from('a\nfrom x\n'),
      { query, regex: true, caseSensitive: true },
      9,
      new AbortController().signal,
    );
  expect(await find('\\Afrom')).toEqual([2]);
  await expect(find('x\\z')).rejects.toMatchObject({ hint: expect.stringContaining('$') });
});
