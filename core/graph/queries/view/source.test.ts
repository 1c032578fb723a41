import { expect, test } from 'vitest';
import { sandbox } from '../../../../testing/isolate';
import { openRepository } from '../../../settings/trust';
import { queryContext } from '../../index/graph-cache';
import { matchSymbols, readNames } from './match-symbols';
import { fileOutline, symbolRelations, symbolSummary } from './source';
import { viewQueries } from './table';

const files = {
  'src/session.ts': `export class Session {
  /**
   * Renews the token.
   *
   * Reads /api/* first.
   */
  token() {
    return this.token();
  }
}
export class Guest extends Session {
  token() {}
}
const limit = 3; /* Not about the next one. */
export function unused() {}
`,
  'src/send.ts': `import { Session } from './session';
export const send = (session: Session) => session.token();
export const tokenize = (text) => text.token();
`,
  'src/send.test.ts': `import { send } from './send';
function token() {}
it("sends it", () => {
  send(null);
});
`,
  'cart.py': `# Not this.
@cached
def total(items):
    """Adds up.

    Skips refunds:
        all of them.
    """
    return sum(items)
`,
  'cart.go':
    'package cart\n\ntype Cart struct{}\n\n// Sum adds up.\n// It skips refunds.\nfunc (c Cart) Sum() int { return 0 }\n',
  'broken.ts': 'export function kept() {}\nfunction (((\n',
  'notes.md': 'Call token first.\n',
};

async function project() {
  const repository = sandbox.repository();
  const rev = repository.commit('Start', files);
  return { repository, rev, context: queryContext(await openRepository(repository.root)) };
}

test('a file has an outline, and a name has its comment, in each style of comment', async () => {
  const { context } = await project();
  const outline = async (path: string) => {
    const { symbols, gap } = await fileOutline(context, { path });
    return [...symbols.map(({ depth, ownName }) => ' '.repeat(depth) + ownName), ...(gap ? [gap] : [])];
  };
  expect(await outline('src/session.ts')).toEqual([
    'Session',
    ' token',
    'Guest',
    ' token',
    'limit',
    'unused',
  ]);
  const { symbols } = await fileOutline(context, { path: 'src/session.ts' });
  expect(symbols.map(({ startLine }) => startLine)).toEqual([1, 2, 11, 12, 14, 15]);
  expect(await outline('cart.go')).toEqual(['Cart', 'Cart.Sum']);
  expect(await outline('broken.ts')).toEqual(['kept', 'syntax_errors']);
  expect(await outline('notes.md')).toEqual(['not_read']);

  const at = (path: keyof typeof files, line: number, word: string) => {
    const column = (files[path].split('\n')[line - 1]?.lastIndexOf(word) ?? 0) + 1;
    return symbolSummary(context, { path, line, column, word });
  };
  expect(await at('src/send.ts', 2, 'token')).toMatchObject({
    symbol: { name: 'Session.token', line: 7 },
    doc: 'Renews the token.\n\nReads /api/* first.',
    isCertain: true,
  });
  expect(await at('src/send.ts', 3, 'token')).toMatchObject({ isCertain: false });
  expect((await at('src/session.ts', 15, 'unused'))?.doc).toBe('');
  expect((await at('cart.py', 3, 'total'))?.doc).toBe('Adds up.\n\nSkips refunds:\n    all of them.');
  expect((await at('cart.go', 7, 'Sum'))?.doc).toBe('Sum adds up.\nIt skips refunds.');
  expect(await at('notes.md', 1, 'token')).toBeNull();
});

test('a symbol has its callers, overrides and titled tests, and a commit keeps its own', async () => {
  const { repository, rev, context } = await project();
  repository.write({ 'src/send.ts': null });
  const symbol = { path: 'src/session.ts', name: 'Session.token', line: 7 };

  const then = await symbolRelations(context, { symbol, rev });
  expect(then?.callers.filter(({ isPossible }) => !isPossible)).toMatchObject([{ label: 'send', line: 2 }]);
  expect(then?.subtypes).toMatchObject([{ label: 'Guest.token' }]);
  expect(then?.tests).toMatchObject([{ label: 'sends it', line: 4, distance: 2 }]);
  expect((await symbolRelations(context, { symbol }))?.callers).toEqual([]);
  expect(await symbolRelations(context, { symbol: { ...symbol, name: 'gone' } })).toBeNull();

  const { nodes } = await viewQueries.scene(context, { kind: 'folder', path: 'src', rev });
  expect(nodes.map(({ topic }) => topic)).toContainEqual({ kind: 'file', path: 'src/send.ts', rev });
});

test('symbols are matched by a few letters, and names are read again on request', async () => {
  const { repository, rev, context } = await project();
  const find = async (text: string, at?: string) =>
    (await matchSymbols(context, { text, limit: 9, rev: at })).map(({ name }) => name);

  expect(await find('token')).toEqual(['Session.token', 'Guest.token', 'token', 'tokenize']);
  for (const text of ['gue.tok', 'Guest::token()', 'Guest#token', 'guest token'])
    expect(await find(text)).toEqual(['Guest.token']);
  expect(await find('cart.sum')).toEqual(['Cart.Sum']);
  expect(await find('tknz')).toEqual(['tokenize']);
  for (const text of ['.', '[', '\\', 'x*+?', '\ud800']) expect(await find(text)).toEqual([]);

  repository.write({ 'new.ts': 'export function 续期() {}\n' });
  await readNames(context, {});
  expect(await find('续')).toEqual(['续期']);
  expect(await find('续', rev)).toEqual([]);
});
