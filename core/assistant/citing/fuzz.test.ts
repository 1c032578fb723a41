import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fuzzing, oddPath, textOf } from '../../../testing/fuzz';
import { type Citation, citationLink, citationUri, parseCitation } from '../../schemas/citation';
import { asLink, checkCitations, citedRange, distinctCitations, findLinks } from '../citations';
import { Ledger } from '../ledger';
import { replaceSpans } from './markdown-tree';

const read = {
  repositoryId: '0123456789abcdef',
  path: 'src/a.ts',
  sha256: 'ab'.repeat(32),
  startLine: 3,
  endLine: 9,
};

function ledgerOf(citation: Citation): Ledger {
  const ledger = new Ledger();
  ledger.record({ citation: citationLink(citation), text: 'x = 1\n'.repeat(7) });
  return ledger;
}

test('a citation of any path survives its link and Markdown', () => {
  const property = fc.property(oddPath, (path) => {
    const citation = { ...read, path };
    const [link, uri] = [citationLink(citation), citationUri(citation)];
    expect(parseCitation(link)).toEqual(citation);
    expect(citedRange(uri)).toEqual({ path, startLine: 3, endLine: 9 });
    const cited = checkCitations(`See ${link}.`, ledgerOf(citation));
    expect(distinctCitations(cited)).toEqual([{ uri, verified: true }]);
    expect(replaceSpans(cited.markdown, cited.spans, asLink)).toBe(`See ${link}.`);
  });
  fc.assert(property, fuzzing(300));
});

const answer = textOf(
  [
    citationLink(read),
    'gitmanager-source://',
    `${read.repositoryId}/`,
    'src/',
    'a.ts',
    'a.ts:4',
    'b.ts:4',
    ':3',
    '-9',
    '0',
    '?lines=',
    '&sha256=',
    '&rev=',
    '%E9',
    '](',
    '```\n',
    '\n\n',
    '\ud800',
    'x = 1',
    '见',
    ...'[]()`*!\\%#,|<> \n',
  ],
  { maxLength: 14 },
);

test('whatever a model writes, only lines that were read are verified, and each verdict has its chip', () => {
  const ledger = ledgerOf(read);
  const property = fc.property(answer, (markdown) => {
    const cited = checkCitations(markdown, ledger);
    for (const { uri } of cited.spans.filter(({ verified }) => verified)) {
      const { startLine = 0, endLine = 0, anchor: _, ...source } = parseCitation(uri) ?? {};
      expect({ ...source, startLine: Math.min(startLine, 3), endLine: Math.max(endLine, 9) }).toEqual(read);
    }
    const links = findLinks(replaceSpans(markdown, cited.spans, asLink), distinctCitations(cited));
    expect(links.map(({ uri }) => uri)).toEqual(cited.spans.map(({ uri }) => uri));
  });
  fc.assert(property, fuzzing(1500));
});
