import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeAs } from '../reader/decode';
import { editedBytes } from './edited-bytes';

const latin1 = (text: string) => Buffer.from(text, 'latin1');

test('whatever the guess, a line that is kept has its own bytes', () => {
  const guess = fc.constantFrom('utf-8', 'windows-1252', 'iso-8859-8', 'gbk', 'big5', 'shift_jis', 'euc-kr');
  const line = fc.string({ unit: fc.constantFrom(...'a\x81\x87\x90\xa1\xe0\xfd\xff'), maxLength: 3 });
  fc.assert(
    fc.property(guess, fc.array(line), (encoding, lines) => {
      const kept = latin1(lines.map((text) => `${text}\n`).join(''));
      const original = Buffer.concat([latin1('=======\n'), kept]);
      expect(editedBytes(original, decodeAs(kept, encoding), encoding)).toEqual(kept);
    }),
    { numRuns: 500 },
  );
});

test('a line whose bytes the text no longer tells is refused', () => {
  const original = latin1('ours \xe9\n=======\nours \xe8\nlast \xff\n');
  expect(() => editedBytes(original, 'ours \uFFFD\n', 'utf-8')).toThrow(
    'Line 1 has bytes that would be lost',
  );
  expect(() => editedBytes(original, 'new\nLast \uFFFD\n', 'utf-8')).toThrow('Line 2');
  expect(editedBytes(original, 'né\nlast \uFFFD\n', 'utf-8')).toEqual(latin1('n\xc3\xa9\nlast \xff\n'));
});
