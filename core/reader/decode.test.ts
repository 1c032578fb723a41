import { encode } from 'iconv-lite';
import { expect, test } from 'vitest';
import { decode } from './decode';

const licence = '// An ordinary header line, with nothing but ASCII in it.\n'.repeat(500);

test.each([
  ['utf-8', 'naïve 登录 🙂\n'],
  ['gbk', '你好\n'],
  ['gbk', '# 中\n'],
  ['gbk', `${licence}int login(); // 用户登录服务，检查密码\n`],
  ['shift_jis', 'こんにちは\n'],
  ['shift_jis', `${licence}// 表示するユーザー名を確認します。\n`],
  ['windows-1252', 'café\n'],
  ['windows-1252', 'Größe\n'],
  ['windows-1252', 'don’t say “hello”, it costs 5 €\n'],
  ['windows-1252', 'informação e configurações\n'],
])('recognises %s (%#)', (encoding, text) => {
  expect(decode(encode(text, encoding))).toMatchObject({ encoding, text });
});

test.each(['utf-8', 'utf-16le', 'utf-16be'])(
  'a byte order mark names %s and is not part of the text',
  (encoding) => {
    const text = 'one\r\n二 🙂\r\n';
    expect(decode(encode(text, encoding, { addBOM: true }))).toEqual({ encoding, text, unsure: false });
  },
);

test('prose is a sure guess, and an encoding that it does not know is an unsure one', () => {
  const chinese = '这是一个用于管理仓库的工具，我们在这里说明它的使用方法和主要的功能。\n'.repeat(3);
  expect(decode(encode(chinese, 'gbk'))).toMatchObject({ encoding: 'gbk', unsure: false });
  const french = 'Le café de la gare est fermé pendant les vacances, et nous sommes désolés.\n';
  expect(decode(encode(french, 'windows-1252'))).toMatchObject({ encoding: 'windows-1252', unsure: false });
  const russian = 'Это программа для работы с историей проекта, и она хранит все изменения.\n';
  expect(decode(encode(russian, 'windows-1251'))?.unsure).toBe(true);
});

test('one stray byte does not turn UTF-8 into something else', () => {
  const bytes = Buffer.concat([Buffer.from('用户登录服务\n'), Buffer.of(0xe9)]);
  expect(decode(bytes)).toEqual({ encoding: 'utf-8', text: '用户登录服务\n\uFFFD', unsure: true });
});

test('a NUL means binary, in UTF-32 too', () => {
  expect(decode(Buffer.from('PK\x03\x04\0\0'))).toBeNull();
  expect(decode(encode('text', 'utf-32le', { addBOM: true }))).toBeNull();
});
