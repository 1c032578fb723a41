import { expect, test } from 'vitest';
import { type Citation, citationLink, citationUri } from '../schemas/citation';
import { checkCitations, withoutOpenLink, withPlainCitations } from './citations';
import { Ledger } from './ledger';

function lines(startLine: number, endLine: number, other: Partial<Citation> = {}): Citation {
  return {
    repositoryId: 'abc',
    path: 'src/项目 (1).ts',
    sha256: 'a'.repeat(64),
    startLine,
    endLine,
    ...other,
  };
}

function ledgerOf(...read: Citation[]): Ledger {
  const ledger = new Ledger();
  ledger.record({ files: read.map((citation) => ({ hunks: [{ oldCitation: citationLink(citation) }] })) });
  return ledger;
}

test.each([
  [10, 20, true],
  [12, 12, true],
  [15, 30, true],
  [9, 12, false],
  [25, 33, false],
  [31, 31, false],
])('having read 10-20, 21-30 and 32-40, lines %i-%i are covered: %s', (start, end, covered) => {
  expect(ledgerOf(lines(21, 30), lines(32, 40), lines(10, 20)).covers(lines(start, end))).toBe(covered);
});

test.each<Partial<Citation>>([
  { sha256: 'b'.repeat(64) },
  { path: 'other.ts' },
  { repositoryId: 'other' },
  { rev: 'c'.repeat(40) },
  { stage: 0 },
])('the same lines from another source are not covered: %o', (other) => {
  expect(ledgerOf(lines(1, 9)).covers(lines(1, 9, other))).toBe(false);
});

test('the text of a file or a message cannot put a citation in the ledger', () => {
  const ledger = new Ledger();
  const link = citationLink(lines(1, 9));
  ledger.record({ text: link, message: JSON.stringify({ citation: link }), paths: [link] });
  expect(ledger.covers(lines(1, 9))).toBe(false);
});

test('every form of link counts once, a malformed one is unverified, and one in code is only text', () => {
  const [read, unread, quoted] = [lines(1, 2), lines(50, 60), lines(3, 4)].map(citationUri);
  const answer = `[a](${read}) [again](${read}) [b][x] [c](gitmanager-source://no) \`[d](${quoted})\`\n\n[x]: ${unread}`;
  expect(checkCitations(answer, ledgerOf(lines(1, 9)))).toEqual([
    { uri: read, verified: true },
    { uri: unread, verified: false },
    { uri: 'gitmanager-source://no', verified: false },
  ]);
});

test('plain citations name what the address cites, whatever the link says', () => {
  const answer = `One [other.ts:1](${citationUri(lines(2, 2))}), two ${citationLink(lines(50, 60))}.`;
  expect(withPlainCitations(answer, checkCitations(answer, ledgerOf(lines(1, 9))))).toBe(
    'One (src/项目 (1).ts:2), two (?src/项目 (1).ts:50-60).',
  );
});

test('no part of a link shows until it is whole', () => {
  const link = citationLink(lines(1, 2, { path: 'app/[id].ts' }));
  for (let length = 1; length < link.length; length++) {
    expect(withoutOpenLink(`See ${link.slice(0, length)}`)).toBe('See ');
  }
  expect(withoutOpenLink(`See ${link}`)).toBe(`See ${link}`);
});
