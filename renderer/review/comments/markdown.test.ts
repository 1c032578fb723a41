// @vitest-environment happy-dom
import { fromMarkdown } from 'mdast-util-from-markdown';
import { expect, test } from 'vitest';
import { escapeMarkdown } from '../../../core/assistant/explain/markdown';
import '../../app/language';
import { citationUri } from '../../../core/schemas/citation';
import type { StoredComment } from '../../../core/schemas/comments';
import { exportComments } from './markdown';

test('an export keeps code with backticks, closes an open block, links citations and embeds nothing', () => {
  const [commit, lines] = ['a'.repeat(40), ['```js', 'x = `y`;']];
  const range = { startLine: 1, endLine: 2 };
  const uri = citationUri({
    repositoryId: 'r',
    path: 'p/__init__.py',
    ...range,
    sha256: 'b'.repeat(64),
    rev: commit,
  });
  const comment = (id: string, body: string, suggestion: string | null): StoredComment => ({
    id,
    anchor: { path: `${id}.md`, side: 'new', commit, ...range, above: [], lines, below: [], isUnique: true },
    text: { body, suggestion },
    citations: { '__init__.py:1-2': uri },
    ...{ createdAt: 0, isResolved: false, deletedAt: null },
  });
  const markdown = exportComments({
    review: { kind: 'branch', name: 'topic', title: 'topic', from: null, to: commit },
    comments: [
      comment(
        'a',
        'See __init__.py:1-2, not `__init__.py:1-2`. ![x](https://a.test/x.png)\n\n~~~\nopen',
        '````\nz',
      ),
      comment('b', '', ''),
    ],
    places: { a: { path: 'a.md', side: 'new', startLine: 5, endLine: 6, state: 'same' }, b: null },
    permalinks: { [uri]: { state: 'pushed', url: 'https://forge.test/p' } },
  });
  const blocks = fromMarkdown(markdown).children.flatMap((node) =>
    node.type === 'code' ? [[node.lang, node.value]] : [],
  );
  const quoted = ['md', lines.join('\n')];
  expect(blocks).toEqual([quoted, [null, 'open'], ['suggestion', '````\nz'], quoted, ['suggestion', '']]);
  expect(markdown).toContain('## `a.md:5-6`\n');
  expect(markdown).toContain('## `b.md:1-2` (outdated; as at aaaaaaa)');
  expect(markdown).toContain(
    'See [p/\\_\\_init\\_\\_.py:1-2](https://forge.test/p), not `__init__.py:1-2`. x\n',
  );
});

test('the underscores of a name in a risk stay text', () => {
  const text = 'flask/__init__.py has _one_ and a_b';
  expect(fromMarkdown(escapeMarkdown(text)).children).toMatchObject([
    { children: [{ type: 'text', value: text }] },
  ]);
});
