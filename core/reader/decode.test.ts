import fc from 'fast-check';
import { encode, encodingExists } from 'iconv-lite';
import { expect, test } from 'vitest';
import { decode } from './decode';

const licence = '// An ordinary header line, with nothing but ASCII in it.\n'.repeat(500);

test.each([
  ['gbk', '用户登录服务，检查密码'],
  ['shift_jis', '表示するユーザー名を確認します。'],
  ['big5', '這是一個中文註解，用來說明程式'],
  ['euc-kr', '이것은 한국어 주석입니다 사용자'],
  ['windows-1251', 'Это программа для работы с историей'],
  ['windows-1252', 'don’t say “hello”, it costs 5 €'],
  ['windows-1252', 'informação e configurações'],
])('one comment in %s is recognised, and flagged as a guess (%#)', (encoding, comment) => {
  const text = `${licence}// ${comment}\n`;
  expect(decode(encode(text, encoding))).toEqual({ encoding, text, unsure: true });
});

test('UTF-8 is no guess', () => {
  const text = 'naïve 登录 🙂\n';
  expect(decode(Buffer.from(text))).toEqual({ encoding: 'utf-8', text, unsure: false });
});

test.each(['utf-8', 'utf-16le', 'utf-16be'])(
  'a byte order mark names %s and is not part of the text',
  (encoding) => {
    const text = 'one\r\n二 🙂\r\n';
    expect(decode(encode(text, encoding, { addBOM: true }))).toEqual({ encoding, text, unsure: false });
  },
);

test.each([
  ['gbk', '你好\n'],
  ['gbk', '# 中\n'],
  ['shift_jis', 'こんにちは\n'],
  ['windows-1252', 'café\n'],
  ['windows-1252', 'Größe\n'],
])('a word or two in %s is flagged, and is read right once it is declared (%#)', (encoding, text) => {
  expect(decode(encode(text, encoding))?.unsure).toBe(true);
  expect(decode(encode(text, encoding), encoding)).toEqual({ encoding, text, unsure: false });
});

test('any guess can be written again, and leaves each line of ASCII as it is', () => {
  const odd = fc.constantFrom(
    [0xff, 0xfe],
    [0x1b, 0x24, 0x42],
    [0x1b, 0x24, 0x29, 0x43],
    [0x81, 0x30],
    [0x8f],
  );
  const line = fc.array(fc.oneof(odd, fc.array(fc.integer({ min: 11, max: 255 }))));
  fc.assert(
    fc.property(line, (parts) => {
      const bytes = Buffer.concat([
        Buffer.from('a\n'),
        Buffer.from(parts.flat()),
        Buffer.from('\xe9\nb\n', 'latin1'),
      ]);
      const { text = '', encoding = '', unsure } = decode(bytes) ?? {};
      expect([unsure, encodingExists(encoding)]).toEqual([true, true]);
      expect(text.split('\n')).toEqual(['a', expect.any(String), 'b', '']);
    }),
    { numRuns: 500 },
  );
});

test('one stray byte does not turn UTF-8 into something else', () => {
  const text = '用户登录服务，检查密码，然后返回结果\n';
  const bytes = Buffer.concat([Buffer.from(text), Buffer.of(0xe9)]);
  expect(decode(bytes)).toEqual({ encoding: 'utf-8', text: `${text}\uFFFD`, unsure: true });
});

test('a NUL means binary, in UTF-32 too', () => {
  expect(decode(Buffer.from('PK\x03\x04\0\0'))).toBeNull();
  expect(decode(encode('text', 'utf-32le', { addBOM: true }))).toBeNull();
});
