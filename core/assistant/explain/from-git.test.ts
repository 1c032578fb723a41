import { expect, test } from 'vitest';
import { assistantHost } from '../../../electron/model/host';
import { sandbox } from '../../../testing/isolate';
import type { TestRepository } from '../../../testing/sandbox';
import { shop, shopFiles } from '../../../testing/shop';
import { parseCitation } from '../../schemas/citation';
import { english } from '../../schemas/message';
import { writeSetting } from '../../settings/settings';
import { openRepository } from '../../settings/trust';
import { AnswerWriter } from '../answer';
import { withPlainCitations } from '../citations';
import type { ChangeSelection } from '../subject';
import { explainFromGit } from './from-git';
import { nameIn } from './sections';

async function explain(project: TestRepository, changes?: ChangeSelection) {
  const writer = new AnswerWriter(assistantHost(await openRepository(project.root)));
  const job = { writer, signal: new AbortController().signal, translate: english };
  await explainFromGit(changes ?? { kind: 'commit', id: project.git('rev-parse', 'HEAD') }, job);
  const { text, citations, withoutModel } = writer.snapshot();
  expect(withoutModel).toBe(true);
  expect(citations.filter(({ verified }) => !verified)).toEqual([]);
  const plain = withPlainCitations(text, citations).replaceAll('\u00A0', ' ');
  return { plain, cited: citations.map(({ uri }) => parseCitation(uri)) };
}

const before = `import { post } from './http';

export class Session {
  token(): string {
    return this.current;
  }

  legacy() {
    return post('/old');
  }

  close() {
    this.current = '';
    this.timer = 0;
    this.owner = '';
    this.retries = 0;
    this.closed = 1;
  }
}
`;

const after = `${before
  .replace('{ post }', '{ refresh }')
  .replace('token(): string', 'async token(): Promise<string>')
  .replace(/ {2}legacy.*?\}\n\n/s, '')
  .replace('closed = 1', 'closed = true')}
/** Within a minute. */
function expiresSoon(token) {
  return token.left < 60;
}
`;

// The graph knows neither ArkTS nor Cython, so these are described from Git alone.
test('each function says what happened to it, and removed lines are cited at the parent', async () => {
  const project = sandbox.repository();
  const parent = project.commit('First', { 'session.ets': before });
  const id = project.commit('Refresh the token\n\nIt expired in use.', { 'session.ets': after });

  const { plain, cited } = await explain(project);

  expect(plain).toContain('### Refresh the token');
  expect(plain).toContain('> It expired in use.');
  expect(plain).toContain('- Imports changed (session.ets:1) previously (session.ets:1)');
  expect(plain).toContain(
    '- Changed in `token`, including its declaration (session.ets:4) previously (session.ets:4)',
  );
  expect(plain).toContain('- `legacy` was removed (session.ets:8-10)');
  expect(plain).toContain('- Changed in `close` (session.ets:13) previously (session.ets:17)');
  expect(plain).toContain('- this.closed = 1;\n  + this.closed = true;');
  expect(plain).toContain('- `expiresSoon` is new (session.ets:17-20)');
  expect(cited).toContainEqual(expect.objectContaining({ startLine: 8, endLine: 10, rev: parent }));
  expect(cited).toContainEqual(expect.objectContaining({ startLine: 17, endLine: 20, rev: id }));
});

test('a renamed function is neither new nor removed', async () => {
  const project = sandbox.repository();
  project.commit('First', { 'session.ets': before });
  project.commit('Rename', { 'session.ets': before.replace('close()', 'end()') });
  expect((await explain(project)).plain).toMatch(
    /`end`, including its declaration.*- close\(\).*\+ end\(\)/s,
  );
});

test('a change far below its declaration is still found in it', async () => {
  const project = sandbox.repository();
  const source = (name: string) =>
    `import {\n  a,\n  b,\n  c,\n  d,\n  ${name},\n} from 'x';\nimport y from 'y';\n\n` +
    `function long() {\n${'  step();\n'.repeat(20)}  ${name}();\n}\n`;
  project.commit('First', { 'a.ets': source('old') });
  project.commit('Second', { 'a.ets': source('fresh') });
  expect((await explain(project)).plain).toMatch(
    /- Imports changed \(a.ets:6\).*\n- Changed in `long` \(a.ets:31\)/,
  );
});

test('new, deleted, renamed and withheld files are named, in a root commit too', async () => {
  const project = sandbox.repository();
  project.commit('First', { 'session.ets': before, 'old.pyx': 'def gone():\n    pass\n' });
  expect((await explain(project)).plain).toContain('- `legacy` (session.ets:8-10)');

  project.git('mv', 'session.ets', 'moved.ets');
  project.commit('Second', {
    'old.pyx': null,
    '.env': 'TOKEN=hunter2\n',
    'logo.png': new Uint8Array([0, 1]),
  });
  const { plain } = await explain(project);

  expect(plain).toContain('**moved.ets** · renamed from `session.ets`');
  expect(plain).toContain('**old.pyx** · a deleted file · −2\n- `gone` (old.pyx:1-2)');
  expect(plain).toContain('may hold secrets: `.env`');
  expect(plain).toContain('binary: `logo.png`');
  expect(plain).not.toContain('hunter2');
});

test('staged and unstaged work are explained apart', async () => {
  const project = sandbox.repository();
  project.commit('First', { 'session.ts': before });
  project.write({ 'session.ts': after }).git('add', '--all');
  project.write({ 'notes.md': '# Plans\n\nNone.\n' });
  const staged = await explain(project, { kind: 'working', staged: true });
  const unstaged = await explain(project, { kind: 'working', staged: false });
  expect(staged.plain).toContain('`expiresSoon` is new');
  expect(staged.plain).not.toContain('notes.md');
  expect(unstaged.plain).toBe(
    '1 file changed · +3\n\n**notes.md** · a new file · +3\n- `Plans` (notes.md:1-3)',
  );
});

test('a huge commit is described in part, and says how much is left', async () => {
  const project = sandbox.repository();
  project.commit('Many', Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`f${n}.txt`, `${n}\n`])));
  const { plain, cited } = await explain(project);
  expect(plain).toContain('300 files changed');
  const [, listed, unread] = /Also changed: .*… \+(\d+)\n.*were not read: (\d+)\./s.exec(plain) ?? [];
  expect(cited).toHaveLength(8);
  expect(8 + 3 + Number(listed) + Number(unread)).toBe(300);
  expect(plain.split('\n').length).toBeLessThanOrEqual(50);
});

test('Markdown in a message, a name or a line stays text', async () => {
  const project = sandbox.repository();
  const link = `[x](gitmanager-source://a/b?lines=1-1&sha256=${'0'.repeat(64)})`;
  project.commit(`${link}\n\n${link}`, { '[a](b)*.txt': '` [x](gitmanager-source://a)\n' });
  expect((await explain(project)).cited).toMatchObject([{ path: '[a](b)*.txt' }]);
});

test('with sharing off, a commit still has its message and its files', async () => {
  const project = sandbox.repository();
  project.commit('First', { 'session.ts': before });
  writeSetting(null, 'sharing.content', false);
  expect((await explain(project)).plain).toMatch(/First.*Sharing is off.*`session.ts`$/s);
});

test.each([
  ['export class App extends React.Component<IProps, IState>', 'App'],
  ['private onClick = (event: MouseEvent) =>', 'onClick'],
  ['export const Row: React.FC<Props> = ({ id }) =>', 'Row'],
  ['public static List<String> names(int limit)', 'names'],
  ['func (s *Server) Listen(addr string) error', 'Listen'],
  ['pub(crate) fn parse<T>(text: &str) -> T', 'parse'],
  ['void Window::close() const', 'Window::close'],
  ['class Cart(Base):', 'Cart'],
  ["it('rounds (once)', () =>", 'it: rounds (once)'],
  ['## Getting started', 'Getting started'],
  ['.list .row:hover', '.list .row:hover'],
])('%s is called %s', (heading, name) => {
  expect(nameIn(heading)).toBe(name);
});

test('what changed comes first, with its callers and tests, then the rest, the risks and what was not checked', async () => {
  const project = shop({ 'notes.md': '# Plans\n' });
  project.commit('Tax', {
    'src/price.ts': shopFiles['src/price.ts'].replace('item: string', 'item: string, tax: number'),
    'notes.md': '# Plans\n\nTax.\n',
  });

  const { plain } = await explain(project);

  expect(plain).toMatch(
    /#### Risks\n\n- \*\*price has a new signature.* · in `Cart.total` \(src\/cart.ts:9\)/,
  );
  expect(plain).toMatch(/`price` has a new signature .* · 2 uses · 1 test reaches it\n/);
  expect(plain.match(/(?<=#### ).*/g)).toEqual(['What changed', 'Other changes', 'Risks', 'Not checked']);
  expect(plain).toMatch(/#### Other changes\n\n\*\*notes.md\*\*/);
  expect(plain).not.toContain('**src/price.ts**');
});

test('each symbol of the review is cited at its changed lines, and a removed one at the parent', async () => {
  const project = sandbox.repository();
  const parent = project.commit('First', { 'session.ts': before });
  project.commit('Second', { 'session.ts': after });

  const { plain, cited } = await explain(project);

  expect(plain).toContain('- `Session.token` has a new signature (session.ts:4) previously (session.ts:4)');
  expect(plain).toContain('- Changed in `Session.close` (session.ts:13) previously (session.ts:17)');
  expect(plain).toContain('- `Session.legacy` was removed (session.ts:8-10)');
  expect(cited).toContainEqual(expect.objectContaining({ startLine: 8, endLine: 10, rev: parent }));
});

test('the commit at which a shallow clone ends is not explained as adding every file', async () => {
  const origin = shop();
  origin.commit('Note', { 'a.txt': 'a\n' });
  const { plain } = await explain(sandbox.clone(origin, 'shallow', '--no-local', '--depth=1'));
  expect(plain).toContain('history is cut');
  expect(plain).not.toContain('price.ts');
});

test('a large change fits in fifty lines, with one line for its mechanical part and one for its tests', async () => {
  const project = sandbox.repository();
  const functions = (prefix: string, body: (n: number) => string) =>
    Array.from({ length: 30 }, (_, n) => `def ${prefix}${n}(x):\n    return ${body(n)}\n\n`).join('');
  const files = (edit: string, space: string) => ({
    'core.py': functions('edited', (n) => `x ${edit} ${n}`),
    'style.py': functions('styled', (n) => `x${space}+${space}${n}`),
    'tests/test_core.py': functions('test_', (n) => `${n} ${edit} 1`),
  });
  project.commit('First', files('+', ''));
  project.commit('Second', files('-', ' '));

  const lines = (await explain(project)).plain.split('\n');

  expect(lines.length).toBeLessThanOrEqual(50);
  expect(lines.filter((line) => /style|test_/.test(line))).toEqual([
    '- Mechanical: 30 only formatted, in `style.py`',
    '- Tests and their helpers: 30 changed, in `tests/test_core.py`',
  ]);
  expect(lines).toContain('- 20 more in `core.py`');
});
