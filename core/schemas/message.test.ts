import { expect, test } from 'vitest';
import { englishJson, inWords, joinMessages, messageSchema, msg } from './message';

const chinese = new Map([
  ['Merge {0} into {1}', '向 {1} 合并 {0}'],
  ['Commit: {0}', '提交：{0}'],
  ['Undo: {0}', '撤销：{0}'],
]);

test.each([
  [msg`Merge ${'a'} into ${'b'}`, '向 b 合并 a'],
  [msg`Undo: ${msg`Merge ${'a into b'} into ${'c'}`}`, '撤销：向 c 合并 a into b'],
  [msg`Commit: ${'Merge helpers into utils'}`, '提交：Merge helpers into utils'],
  [msg`Commit: ${'$& {0} {1}'}`, '提交：$& {0} {1}'],
  [joinMessages([msg`Commit: ${1}`, msg`Not in the catalogue`], '\n'), '提交：1\nNot in the catalogue'],
])('a template is translated, and a value is not: %j', (message, words) => {
  expect(inWords(messageSchema.parse(JSON.parse(JSON.stringify(message))), chinese)).toBe(words);
});

test('a summary that 0.1.0 stored as a string is shown as it is', () => {
  expect(inWords(messageSchema.parse('Merge {0} into {1}'), chinese)).toBe('Merge {0} into {1}');
});

test('JSON for a script has English, and leaves alone what only resembles a message', () => {
  const row = { messageId: 'a', values: [null] };
  expect(JSON.parse(englishJson({ warnings: [msg`Commit: ${'x'}`], row }))).toEqual({
    warnings: ['Commit: x'],
    row,
  });
});
