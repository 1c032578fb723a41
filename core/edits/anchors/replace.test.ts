import fc from 'fast-check';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { secretMask } from '../../reader/masking/masking';
import type { Encoding } from '../../schemas/reading';
import { EditableText } from './editable-text';
import { requireNoPlaceholder } from './placeholders';
import { replaceAnchor } from './replace';

function inBytes(bytes: Buffer, encoding: Encoding, oldString: string, newString: string, expected = 1) {
  return replaceAnchor(new EditableText('a.txt', bytes, encoding), { oldString, newString, expected }).edited
    .bytes;
}

function edited(text: string, oldString: string, newString: string, expected = 1): string {
  return inBytes(Buffer.from(text), 'utf-8', oldString, newString, expected).toString();
}

test.each([
  ['writes $ as given', 'a b c', 'b', "$& $' $$ $1", "a $& $' $$ $1 c"],
  ['deletes a line', 'a\nb\nc\n', 'b\n', '', 'a\nc\n'],
  ['adds no last line end', 'a\nb', 'b', 'c', 'a\nc'],
  ['prefers the exact match', 'if a:\n  x\nif a:\n    x\n', 'if a:\n  x', 'y', 'y\nif a:\n    x\n'],
  ['gives new lines CRLF', 'a\r\nb\r\n', 'a', 'a\nx', 'a\r\nx\r\nb\r\n'],
  ['does so on a last line', 'a\r\nb', 'b', 'b\nc', 'a\r\nb\r\nc'],
  ['matches LF to CRLF', 'a\r\nb\r\nc\r\n', 'a\nb\n', 'a\nx\ny\n', 'a\r\nx\r\ny\r\nc\r\n'],
  ['matches CRLF to LF', 'a\nb\n', 'a\r\nb', 'a\r\nx', 'a\nx\n'],
  ['keeps a CRLF whole', 'a\r\nb\r\n', '\nb', '', 'a\r\n'],
  ['keeps mixed line ends', 'a\r\nb\nc\r\nd\n', 'a\nb\nc\nd', 'a\nB\nc\nd', 'a\r\nB\nc\r\nd\n'],
  ['changes line ends when asked only that', 'a\r\nb\r\n', 'a\r\n', 'a\n', 'a\nb\r\n'],
  ['keeps trailing blanks of quoted lines', 'a  \nb\n', 'a\nb', 'a\nc', 'a  \nc\n'],
  [
    'matches from mid-line',
    '  x = f(1,\r\n    2);\r\n',
    'f(1,\n    2)',
    'f(1,\n    3)',
    '  x = f(1,\r\n    3);\r\n',
  ],
  [
    'indents as the file does',
    'def f():\n    if a:\n        b\n',
    'if a:\n    b',
    'if a:\n    if c:\n        b\nd',
    'def f():\n    if a:\n        if c:\n            b\n    d\n',
  ],
  [
    'turns spaces into tabs',
    '{\n\tif (a) {\n\t\tb;\n\t}\n}\n',
    '  if (a) {\n    b;\n  }\n',
    '  if (a) {\n    for (;;)\n      b;\n  }\n',
    '{\n\tif (a) {\n\t\tfor (;;)\n\t\t\tb;\n\t}\n}\n',
  ],
  [
    'turns two spaces into four',
    'x\nif a:\n    b\n',
    'if a:\n  b',
    'if a:\n  if c:\n    b',
    'x\nif a:\n    if c:\n        b\n',
  ],
  ['goes outwards', 'x\n\t\ta\n', '        a\n', '        a\n    b\n', 'x\n\t\ta\n\tb\n'],
  [
    'follows a flattened anchor',
    'if a:\n    b\nc\n',
    'if a:\nb\nc',
    'if a:\nB\nb2\nc',
    'if a:\n    B\n    b2\nc\n',
  ],
  ['indents no empty line', '\ta\n\tb\n', 'a\nb', 'a\n\nb', '\ta\n\n\tb\n'],
  ["leaves the next line's indentation", '\ta\r\n\tb\r\n', '  a\n', '', '\tb\r\n'],
  ['keeps a pair of surrogates whole', '😀x', '😀', '😁', '😁x'],
])('an anchor %s', (_, text, oldString, newString, expected) => {
  expect(edited(text, oldString, newString)).toBe(expected);
});

test.each([
  [
    'keeps its indentation',
    '"A\n  doc"\nif a:\n    b\n    c\n',
    '    b\n    c',
    '    if b:\n        c\n    \n',
  ],
  ['is told apart by its indentation', 'x\n  a\n  b\nx\n\ta\n\tb\n', '  a\n  b', '  c'],
])('an anchor that differs only in line ends %s', (_, text, oldString, newString) => {
  const crlf = (lines: string) => lines.replaceAll('\n', '\r\n');
  expect(edited(crlf(text), oldString, newString)).toBe(crlf(text.replace(oldString, newString)));
});

describe('an anchor is never guessed at', () => {
  test.each([
    ['twice', 'x\na\nx\n', 'x', /has 2 matches.*\n1\|x\n2\|a\n3\|x/s],
    ['overlapping itself', 'aaa', 'aa', /has 2 matches/],
    ['twice loosely', ' a\n b\n\ta\n\tb\n', 'a\nb', /has 2 matches/],
    ['with other blanks inside a line', 'a  = 1', 'a = 1', /nowhere/],
    ['indented, in the middle of a line', 'max = 1\n', '  x = 1', /nowhere/],
    ['of blanks alone', 'a\n\nb\n', ' \n ', /nowhere/],
  ])('%s', (_, text, oldString, message) => {
    expect(() => edited(text, oldString, 'new')).toThrow(message);
  });

  test('expectedReplacements has to be the count', () => {
    expect(edited('x\r\nx\nx', 'x', 'y\nz', 3)).toBe('y\r\nz\r\ny\nz\ny\nz');
    expect(() => edited('x x x', 'x', 'y', 2)).toThrow('has 3 matches');
  });

  test('the refusal shows the nearest real lines', () => {
    const functions = Array.from(
      { length: 900 },
      (_, n) => `function load${n}(path) {\n  return read(path, ${n});\n}\n`,
    );
    expect(() =>
      edited(functions.join(''), 'function load512(file) {\n  return read(file, 512);\n}', ''),
    ).toThrow('1537|function load512(path) {\n1538|  return read(path, 512);');
    expect(() =>
      edited(`${'a();'.repeat(9000)}sendInvoice(1);${'b();'.repeat(9000)}`, 'sendInvoice(2)', ''),
    ).toThrow(/^.{0,100}\n1\|….{100,200}sendInvoice\(1\).{100,200}…$/);
  });
});

describe('every byte outside the edit stays', () => {
  const hex = (text: string) => Buffer.from(text.replaceAll(' ', ''), 'hex');

  test.each([
    ['windows-1252', '', 'café €', 'naïve œ'],
    ['gbk', '', '你好丂', '世界'],
    ['shift_jis', '', '表示ｱ', 'ソ'],
    ['utf-8', 'efbbbf', 'é\uFEFF😀', '好'],
    ['utf-16le', 'fffe', '😀é', '好😁'],
    ['utf-16be', 'feff', '😀é', '好😁'],
  ] as const)('in %s', (encoding, mark, old, fresh) => {
    const file = (word: string) =>
      Buffer.concat([hex(mark), iconv.encode(`${old}\r\n${old} ${word} ${old}\n`, encoding)]);
    expect(inBytes(file('word'), encoding, `${old}\n${old} word`, `${old}\n${old} ${fresh}`)).toEqual(
      file(fresh),
    );
  });

  test('also bytes that no decoding gives back, inside the anchor', () => {
    expect(inBytes(hex('ff 61 fe 0a'), 'utf-8', '\uFFFDa\uFFFD', '\uFFFDb\uFFFD')).toEqual(
      hex('ff 62 fe 0a'),
    );
    expect(inBytes(hex('8790 61 81e0'), 'shift_jis', '≒a≒', '≒b≒')).toEqual(hex('8790 62 81e0'));
  });

  test('the second byte of a character is not a backslash', () => {
    expect(() => inBytes(iconv.encode('表', 'shift_jis'), 'shift_jis', '\\', '/')).toThrow('nowhere');
  });

  test('or the edit is refused', () => {
    expect(() => inBytes(hex('e9 61'), 'windows-1252', 'a', '好')).toThrow('cannot hold "好"');
    expect(() => edited('a', 'a', '\uD83D')).toThrow('cannot hold');
    expect(() => edited('😀', '\uDE00', 'x')).toThrow('inside a character');
  });

  test('whatever those bytes are', () => {
    const encodings = fc.constantFrom<Encoding>('utf-8', 'gbk', 'shift_jis', 'windows-1252');
    const check = (head: Uint8Array, tail: Uint8Array, encoding: Encoding) => {
      const file = (word: string) => Buffer.concat([head, Buffer.from(`    <${word}>`), tail]);
      expect(inBytes(file('anchor'), encoding, '<anchor>', '<new>')).toEqual(file('new'));
    };
    fc.assert(fc.property(fc.uint8Array(), fc.uint8Array(), encodings, check), { seed: 1, numRuns: 500 });
  });
});

describe('a masked secret', () => {
  const secret = 'hunter2Xq9Lm4Tz8w';
  const text = `a\npassword = "${secret}"\nb\n`;
  const line = `password = "${secretMask}"`;

  test('can be quoted or deleted, and keeps its bytes', () => {
    expect(edited(text, `a\n${line}\nb`, `A\n${line}\nB`)).toBe(`A\npassword = "${secret}"\nB\n`);
    expect(edited(text, `"${secretMask}"`, 'env()')).toBe('a\npassword = env()\nb\n');
  });

  test('is never written, unmasked, shown or confirmed', () => {
    expect(() => edited(text, 'b\n', `${line}\n`)).toThrow('would write');
    expect(() => edited(text, 'masked', 'x')).toThrow('inside a character or a mask');
    expect(() => edited(text, 'password', 'colour')).toThrow('no longer be masked');
    for (const guess of ['"hunter', '"wrong', secret]) {
      expect(() => edited(text, guess, 'x')).toThrow(/^oldString matches nowhere(?!.*hunter)/s);
    }
  });
});

test.each([
  '// ... rest unchanged',
  '  # ... existing code ...',
  '/* rest of the file */',
  '<!-- remaining content omitted for brevity -->',
  '{/* ...other validation logic... */}',
  '(rest of methods ...)',
  '... rest unchanged ...',
  'rest unchanged',
  'foo(); // rest of the function stays the same',
  '// unchanged code',
  '// ... unchanged',
  '// 其余代码保持不变',
])('%j is a placeholder, unless it was there', (line) => {
  expect(() => requireNoPlaceholder('a', 'old', `a\n${line}\nb`)).toThrow('placeholder');
  expect(() => requireNoPlaceholder('a', `old\n${line}`, `a\n${line}\nb`)).not.toThrow();
});

test.each([
  '...',
  '  ...rest,',
  '...existingFields',
  'const { a, ...rest } = props;',
  '// The rest of the file is parsed lazily.',
  '// Leaves the input unchanged',
  'log("rest unchanged");',
  '# Other tests',
  '// Same file',
])('%j is no placeholder', (line) => {
  expect(() => requireNoPlaceholder('a', 'old', line)).not.toThrow();
});
