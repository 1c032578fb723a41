import { expect, test } from 'vitest';
import { mentionsIn, openMention, writeMention } from './mention-syntax';

test.each([
  ['What is @src/a.ts?', { target: 'src/a.ts' }],
  ['(see @a.ts:20-10).', { target: 'a.ts', lines: { startLine: 10, endLine: 20 } }],
  ['@"my notes.md":3', { target: 'my notes.md', lines: { startLine: 3, endLine: 3 } }],
  ['Who calls @src/cart.ts#Cart.total()?', { target: 'src/cart.ts', symbol: 'Cart.total' }],
  ['解释@文档/说明.md的作用，谢谢', { target: '文档/说明.md' }],
  ['@C#/notes#1', { target: 'C#/notes#1' }],
])('%s holds a mention', (question, mention) => {
  expect(mentionsIn(question)).toEqual([expect.arrayContaining([mention])]);
});

test('a mail address, code and a lone @ mention nothing', () => {
  expect(mentionsIn('Ask ann@example.test about `@Override` @ noon\n```\n@cache\n```')).toEqual([]);
  expect(openMention('ann@exa')).toBeNull();
  expect(openMention('看看@src/a')).toEqual({ index: 2, typed: 'src/a' });
});

test.each(['a b.ts', 'say "hi".txt', 'app/(shop)', 'a\\b,c', '@types/x.d.ts', '说明（旧）.md'])(
  'the name %s is read back as it was written',
  (target) => {
    expect(mentionsIn(`${writeMention(target)} then`)[0]?.[0]).toEqual({ target });
  },
);
