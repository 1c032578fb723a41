import { expect, test } from 'vitest';
import { outlineOf } from './regex-outline';

const shown = (expression: string) => outlineOf(expression)?.replaceAll('(?-u:.*)', '…') ?? null;

test.each([
  [String.raw`class \w+Store\(`, String.raw`class …Store\(`],
  [String.raw`^(?:get|put)+Files?\b`, '^(?:get|put)+File……'],
  [String.raw`(?i)token=\[masked secret\]$`, '(?i)token=………$'],
  ['key[^]a-z]{2,}?用户', 'key………'],
  [String.raw`v\d{3}`, String.raw`v(?:\d|(?-u:[\x80-\xFF].*)){3}`],
])('%s keeps what no mask or other encoding can have written', (expression, outline) => {
  expect(shown(expression)).toBe(outline);
});

test.each([
  '.',
  String.raw`\w+ SECRET`,
  '用户.*登录',
  '(?x) log in',
  String.raw`log\x41`,
  String.raw`log\pL`,
  'log[[:alpha:]]',
  'log{ 2 }',
  '(?<name>log)',
])('%s has no outline', (expression) => {
  expect(outlineOf(expression)).toBeNull();
});
