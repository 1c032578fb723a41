import { expect, test } from 'vitest';
import { createMessageTranslator } from './message-translator';

const translate = createMessageTranslator({
  Commit: '提交',
  'Create branch {0}': '创建分支 {0}',
  'Rename {0} to {1}': '改为 {1}，原名 {0}',
  'Rename {0} to {1} again': '再次将 {0} 改为 {1}',
  'Undo: {0}': '撤销：{0}',
});

test.each([
  ['Rename a to b', '改为 b，原名 a'],
  ['Rename a to b again', '再次将 a 改为 b'],
  ['Undo: Create branch x', '撤销：创建分支 x'],
  ['Create branch Commit', '创建分支 Commit'],
  ['Create branch $&{1}', '创建分支 $&{1}'],
  ['Unknown words', 'Unknown words'],
])('%s', (english, chinese) => {
  expect(translate(english)).toBe(chinese);
});
