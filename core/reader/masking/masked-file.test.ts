import { encode } from 'iconv-lite';
import { expect, test } from 'vitest';
import { EditableText } from '../../edits/anchors/editable-text';
import { decodeAs } from '../decode';
import { maskFile } from './masked-file';
import { secretMask } from './masking';

const secret = 'Zq7'.repeat(12);
const guesses = ['utf-8', 'windows-1252', 'koi8-r', 'gbk', 'big5', 'shift_jis', 'euc-jp', 'euc-kr'];

test.each([
  ['windows-1252', `clé«ghp_${secret}`],
  ['windows-1252', `é password=“${secret}”`],
  ['gbk', `密码：${secret}`],
  ['big5', `password：${secret}`],
  ['shift_jis', `表password=${secret}`],
])('a secret in %s is masked under every guess: %s', (encoding, line) => {
  const bytes = encode(`first\r\n${line}\r\nlast\r\n`, encoding);
  for (const guess of guesses) {
    const masked = maskFile('a.txt', decodeAs(bytes, guess), bytes);
    expect(masked, guess).toMatch(/^first\r\n.*\[masked secret\].*\r\nlast\r\n$/);
    expect(masked, guess).not.toContain('q7');
    expect(new EditableText('a.txt', bytes, guess, true).text, guess).not.toContain('q7');
  }
});

test('where every encoding agrees on a secret, the rest of its line stays', () => {
  const bytes = encode(`token = "ghp_${secret}" # 用户登录\n`, 'gbk');
  expect(maskFile('a.py', decodeAs(bytes, 'gbk'), bytes)).toBe(`token = "${secretMask}" # 用户登录\n`);
});
