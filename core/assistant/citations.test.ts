import { expect, test } from 'vitest';
import { citationAnchorOf } from '../schemas/anchor';
import { type Citation, citationLink, citationUri, parseCitation } from '../schemas/citation';
import {
  asLink,
  checkCitations,
  distinctCitations,
  rangeText,
  withoutOpenLink,
  withPlainCitations,
} from './citations';
import { replaceSpans } from './citing/markdown-tree';
import { Ledger } from './ledger';

const [hash, otherHash, rev] = ['a1'.repeat(32), 'b2'.repeat(32), 'c3'.repeat(20)];
const address = 'gitmanager-source://0123456789abcdef';

function lines(startLine: number, endLine: number, other: Partial<Citation> = {}): Citation {
  return {
    repositoryId: '0123456789abcdef',
    path: 'src/auth.ts',
    sha256: hash,
    startLine,
    endLine,
    ...other,
  };
}

function ledgerOf(...read: Citation[]): Ledger {
  const ledger = new Ledger();
  ledger.record({ files: read.map((citation) => ({ citation: citationLink(citation) })) });
  return ledger;
}

/** The answer as it is copied. */
function plain(answer: string, ledger: Ledger): string {
  const cited = checkCitations(answer, ledger);
  return withPlainCitations(replaceSpans(answer, cited.spans, asLink), distinctCitations(cited));
}

function verdicts(answer: string, ledger: Ledger): string[] {
  return checkCitations(answer, ledger).spans.map(({ problem }) => problem ?? 'verified');
}

test.each([
  [10, 20, 'verified'],
  [12, 12, 'verified'],
  [15, 30, 'verified'],
  [9, 12, 'unread'],
  [25, 33, 'unread'],
  [31, 31, 'unread'],
  [15, 12, 'malformed'],
  [0, 12, 'malformed'],
])('having read 10-20, 21-30 and 32-40, lines %i-%i are %s', (start, end, verdict) => {
  const ledger = ledgerOf(lines(21, 30), lines(32, 40), lines(10, 20));
  expect(verdicts(`${citationLink(lines(start, end))} auth.ts:${start}-${end}`, ledger)).toEqual([
    verdict,
    verdict,
  ]);
});

test.each<Partial<Citation>>([
  { path: 'other.ts' },
  { path: 'lib/auth.ts' },
  { repositoryId: 'fedcba9876543210', sha256: otherHash },
  { rev, sha256: otherHash },
  { stage: 0, sha256: otherHash },
])('the same lines from another source are not verified: %o', (other) => {
  const uri = citationUri(lines(1, 9, other));
  expect(checkCitations(`[a](${uri})`, ledgerOf(lines(1, 9))).spans).toMatchObject([
    { uri, verified: false },
  ]);
});

test('the text of a file or a message cannot put a citation in the ledger', () => {
  const ledger = new Ledger();
  const link = citationLink(lines(1, 9));
  ledger.record({ text: link, message: JSON.stringify({ citation: link }), paths: [link] });
  expect(verdicts(link, ledger)).toEqual(['unread']);
});

test.each([
  'src/auth.ts:3-9',
  '`src/auth.ts:3-9`',
  './src/auth.ts:3–9',
  'src\\auth.ts:L3-L9',
  'auth.ts#L3-L9',
  ...['\u2011', '−', '－', '~', '～', '至', ' - ', ' to '].map((dash) => `auth.ts:3${dash}9`),
  `[auth.ts:3-9]（${address}/src/auth.ts?lines=3-9）`,
  '[auth.ts:3-9]',
  '[auth.ts:3-9](src/auth.ts)',
  '[here](src/auth.ts#L3-L9)',
  `[x](${address}/src/auth.ts?lines=3-9)`,
  `[x](${address}/src/auth.ts?lines=3-9&sha256=a1a1a1)`,
  `[x](${address}/src/auth.ts?lines=3-9&sha256=${otherHash})`,
  `[x](${address}/src/auth.ts?sha256=...&amp;lines=3%2D9)`,
  `[x](${address}/src%2Fauth.ts?lines=3-9&sha256=${hash}&rev=HEAD)`,
  `[auth.ts:3-9](${address}/src/auth.ts)`,
  '[x](gitmanager-source://src/auth.ts?lines=3-9)',
  '[x](gitmanager://repo/src/auth.ts:3-9)',
  `[x](${address}/src/auth.ts?lines=3-9&sha256=a1a1`,
  `[x] (${address}/src/auth.ts?lines=3-9)`,
  `${address}/src/auth.ts?lines=3-9&sha256=${hash}`,
  `\`${citationLink(lines(3, 9))}\``,
])('%s becomes the whole link', (written) => {
  const answer = `See ${written}, then.`;
  const { spans } = checkCitations(answer, ledgerOf(lines(1, 20)));
  expect(spans).toMatchObject([{ verified: true }]);
  expect(replaceSpans(answer, spans, asLink)).toBe(`See ${citationLink(lines(3, 9))}, then.`);
});

test.each(['src/项目 (1).ts', 'pkg/__init__.py', 'app/[id]/page.tsx', '100%.txt', 'Makefile', 'a#b?.c'])(
  '%s is cited plainly, and by its link',
  (path) => {
    const read = lines(1, 9, { path, anchor: '0'.repeat(12) });
    const citation = citationLink(read);
    const cited = checkCitations(`In ${path}:1-9, \`${path}:1-9\` and ${citation}.`, ledgerOf(read));
    expect(cited.spans).toHaveLength(3);
    expect(distinctCitations(cited)).toMatchObject([{ uri: citationUri(read), verified: true }]);
  },
);

test.each([
  [`[x](${address}/src/项目 (1).ts?lines=2&sha256=a1a1)`, '(src/项目 (1).ts:2)'],
  ['见src/auth.ts:3，以及auth.ts：4。', '见(src/auth.ts:3)，以及(src/auth.ts:4)。'],
  [
    'It fails (auth.ts:3:14), **auth.ts:4,6-7**!auth.ts:5',
    'It fails (src/auth.ts:3), **(src/auth.ts:4) (src/auth.ts:6-7)**! (src/auth.ts:5)',
  ],
  [
    'oauth.ts:3, lib/auth.ts:3 and `never/read.xyz:8`',
    '(?oauth.ts:3), (?lib/auth.ts:3) and (?never/read.xyz:8)',
  ],
  [
    `[other.ts:1](${citationUri(lines(2, 2))}) [b][x]\n\n[x]: src/auth.ts:50`,
    '(src/auth.ts:2) (?src/auth.ts:50)\n\n[x]: src/auth.ts:50',
  ],
  ['[c](gitmanager-source://no)', '(?)'],
  [
    'auth.ts:1-2, 7-40 and auth.ts:3、50',
    '(src/auth.ts:1-2) (?src/auth.ts:7-40) and (src/auth.ts:3) (?src/auth.ts:50)',
  ],
  ['| auth.ts:1, 4 |', '| (src/auth.ts:1) (src/auth.ts:4) |'],
  ['auth.ts:3, 2 times; auth.ts:4 - 12 callers', '(src/auth.ts:3), 2 times; (src/auth.ts:4) - 12 callers'],
])('%s reads as %s', (answer, expected) => {
  expect(plain(answer, ledgerOf(lines(1, 9), lines(1, 9, { path: 'src/项目 (1).ts' })))).toBe(expected);
});

test.each([
  'At 12:30, on localhost:3000 and example.com:443, with node:20, 127.0.0.1:8080 and `user.age:18`.',
  'https://example.test/src/auth.ts:3 and [docs](https://example.test/auth.ts#L3) and [it](README.md)',
  `\`grep x auth.ts:3\`\n\n\`\`\`\nat auth.ts:3\n${citationLink(lines(1, 2))}\n\`\`\``,
])('no citation is seen in %s', (answer) => {
  expect(verdicts(answer, ledgerOf(lines(1, 9)))).toEqual([]);
});

test.each([
  'app/[slug]/auth.ts',
  'app/(shop)/auth.ts',
  '中文/auth.ts',
  '__tests__/auth.ts',
  '+auth.ts',
  '$auth.ts',
])('%s is not taken for another file whose name it ends in', (path) => {
  expect(plain(`See ${path}:3.`, ledgerOf(lines(1, 9)))).toBe(`See (?${path}:3).`);
});

test('a name that fits two files is ambiguous, even if only one was read', () => {
  const ledger = ledgerOf(lines(1, 9));
  ledger.record({ entries: [{ path: 'lib/auth.ts' }] });
  const answer = 'auth.ts:3, src/auth.ts:3, [x](gitmanager-source://auth.ts?lines=3&sha256=a1a1)';
  expect(verdicts(answer, ledger)).toEqual(['ambiguous', 'verified', 'verified']);
});

test('of several versions, the one that happens to hold the lines is not chosen', () => {
  const atCommit = lines(1, 50, { rev, sha256: otherHash });
  const link = (query: string) => `[x](${address}/src/auth.ts?lines=30&${query})`;
  const answer = ['auth.ts:30', link('sha256=ffff'), link('sha256=b2b2f'), link('rev=c3c3c3c')].join(' ');
  expect(verdicts(answer, ledgerOf(lines(1, 9), atCommit))).toEqual([
    'unread',
    'ambiguous',
    'verified',
    'verified',
  ]);
  const edited = ledgerOf(lines(1, 9), lines(1, 50, { sha256: otherHash }));
  expect(verdicts('auth.ts:30 auth.ts:5', edited)).toEqual(['ambiguous', 'verified']);
});

test('every version of a file has a short name, from which its whole citation is made', () => {
  const versions = [
    lines(1, 9),
    lines(1, 9, { rev, sha256: otherHash }),
    lines(1, 9, { stage: 0, sha256: 'd4'.repeat(32) }),
    lines(1, 9, { stage: 2, sha256: 'e5'.repeat(32) }),
    lines(1, 9, { sha256: 'f6'.repeat(32) }),
  ];
  const ledger = ledgerOf(...versions);
  const names = versions.map((version) => `${ledger.nameOf(version)}:1-9`);
  expect(names.join(' ').replaceAll('src/auth.ts', '')).toBe(
    ':1-9 @c3c3c3c3:1-9 @index:1-9 @index2:1-9 @f6f6f6f6:1-9',
  );
  for (const write of [
    (name: string) => name,
    (name: string) => `\`${name}\``,
    (name: string) => `[x](${name})`,
  ]) {
    expect(checkCitations(names.slice(1).map(write).join(' and '), ledger).spans).toMatchObject(
      versions.slice(1).map((version) => ({ uri: citationUri(version), verified: true })),
    );
  }
  expect(verdicts('auth.ts@0a0b0c0d:3', ledger)).toEqual(['unread']);
});

test('lines that were read at a commit count for the same bytes on disk', () => {
  const ledger = ledgerOf(lines(1, 9, { rev }), lines(20, 30));
  expect(checkCitations('auth.ts:4 auth.ts:20-30 auth.ts:15', ledger).spans).toMatchObject([
    { verified: true, uri: citationUri(lines(4, 4, { rev })) },
    { verified: true, uri: citationUri(lines(20, 30)) },
    { verified: false },
  ]);
});

function diffLedger(): Ledger {
  const ledger = new Ledger();
  ledger.record({
    text: '@@ -1,5 +1,4 @@\n function check(user) {\n-  log(user);\n-  const limit = 10;\n+  const limit = 100;\n   const key = "[masked secret]";\n   return user.tries < limit; // strict\n',
    citation: citationLink(lines(1, 4)),
    oldCitation: citationLink(lines(1, 5, { rev, sha256: otherHash })),
  });
  ledger.record({ calls: [{ citation: citationLink(lines(40, 40)) }] });
  return ledger;
}

test('plain lines mean the new side of a diff, and get an anchor of their own', () => {
  const [{ uri }, beyond] = checkCitations('auth.ts:2 auth.ts:5', diffLedger()).spans;
  expect(parseCitation(uri)).toEqual(lines(2, 2, { anchor: citationAnchorOf(['  const limit = 100;']) }));
  expect([rangeText(beyond.uri), beyond.problem]).toEqual(['src/auth.ts:5', 'unread']);
});

const block = (code: string, language = 'ts') => `\n\n\`\`\`${language}\n${code}\n\`\`\`\n`;

test.each([
  [
    'verified',
    `It checks auth.ts:1-4:${block('function check( user ) {\n  // ...\n  return user.tries<limit;')}`,
  ],
  [
    'verified',
    `auth.ts:2-3${block('// src/auth.ts\n2: const limit = 100; // <- here\n3: const key = "***";')}`,
  ],
  ['verified', `auth.ts:3${block('const key = "[masked secret]";')}`],
  ['verified', `auth.ts:2${block('-const limit = 10;\n+const limit = 100;', 'diff')}`],
  ['verified', `auth.ts:2${block('- const limit = 10;\n+ const limit = 100;')}`],
  ['verified', '`return user.tr…` (auth.ts:4)'],
  ['verified', '`check()` auth.ts:4. And then `x = 1`'],
  ['verified', `It is too high, auth.ts:2. Lower it:${block('const limit = 5;')}`],
  ['verified', `Replace auth.ts:2 with:${block('const limit = 5;')}`],
  ['verified', `auth.ts:2${block('npm test', 'sh')}`],
  ['verified', 'auth.ts:2\n\n```ts\nconst lim'],
  ['verified', '`x = call()` auth.ts:40'],
  ['misquoted', `auth.ts:40${block('x = call()')}`],
  ['misquoted', '`const limit = 10` in auth.ts:2'],
  ['misquoted', 'auth.ts:4: `user.tries <= limit`'],
  ['misquoted', `- See auth.ts:1-2:\n  \`\`\`\n  return user.tries < limit;\n  \`\`\``],
  ['misquoted', `auth.ts:1-4${block('return user.tries < limit;\nconst limit = 100;')}`],
  ['misquoted', `${block('const limit = 5;')}\n— auth.ts:2`],
  ['misquoted', `上限见 auth.ts:2：${block('const limit = 5;')}`],
  ['misquoted', '上限是 `limit = 5`，见 auth.ts:2'],
  ['misquoted', `${block('const limit = 5;')}\n（来源：auth.ts:2）`],
  ['misquoted', `1. The limit, auth.ts:2:${block('const limit = 5;')}`],
  ['misquoted', `### auth.ts:2${block('const limit = 5;')}`],
  ['misquoted', '`log(user);` auth.ts:1-4'],
  ['misquoted', `auth.ts:2${block('+const limit = 5;', 'diff')}`],
])('a quote is %s: %j', (verdict, answer) => {
  expect(verdicts(answer, diffLedger())).toEqual([verdict]);
});

test('no part of a link shows until it is whole', () => {
  const link = citationLink(lines(1, 2, { path: 'app/[id].ts' }));
  for (let length = 1; length < link.length; length++) {
    expect(withoutOpenLink(`See ${link.slice(0, length)}`)).toBe('See ');
  }
  expect(withoutOpenLink(`See ${link}`)).toBe(`See ${link}`);
});
