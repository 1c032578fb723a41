import fc from 'fast-check';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { expect, test } from 'vitest';
import { blocksOf } from './markdown-blocks';

const treeOf = (markdown) =>
  JSON.parse(
    JSON.stringify(fromMarkdown(markdown).children, (name, value) =>
      name === 'position' ? undefined : value,
    ),
  );

test('an answer is cut between its paragraphs, and never inside a list or a fence', () => {
  expect(blocksOf('One\n\n- a\n\n- b\n\n```\nx\n\ny\n```\n\nTwo')).toEqual([
    'One\n\n- a\n\n- b\n',
    '```\nx\n\ny\n```\n',
    'Two',
  ]);
});

test('the parts read as the whole does', () => {
  const line = fc.constantFrom(
    '',
    '',
    '',
    'text [a]',
    '# Head',
    '- item',
    '1. item',
    '  more',
    '    code',
    '> quote',
    '```',
    '````',
    '```ts',
    '~~~',
    '  ```',
    '<!--',
    '[a]: https://example.test',
    '---',
  );
  fc.assert(
    fc.property(fc.array(line, { maxLength: 12 }), (lines) => {
      const markdown = lines.join('\n');
      expect(blocksOf(markdown).flatMap(treeOf)).toEqual(treeOf(markdown));
    }),
    { seed: 1, numRuns: 1000 },
  );
});
