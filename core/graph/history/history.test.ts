import { expect, test } from 'vitest';
import { sandbox } from '../../../testing/isolate';
import { jobsIn } from '../../../testing/jobs';
import type { TestRepository } from '../../../testing/sandbox';
import { refusalOf, tool } from '../../../testing/tools';
import type { Commit } from '../../schemas/git';
import type { SymbolEvent } from '../../schemas/history';
import { writeSetting } from '../../settings/settings';

const total = (name: string, rate: string) =>
  `def ${name}(items, discount):\n    subtotal = sum(item.price * item.count for item in items)\n` +
  `    taxed = subtotal * ${rate}\n    rounded = round(taxed - discount, 2)\n    return max(rounded, 0)\n`;
const other = (value: number) => `def other():\n    a = 1\n    b = 2\n    return ${value}\n\n\n`;

/** A function is written, edited, formatted, and then renamed, moved and edited in one commit. */
function travelled() {
  const project = sandbox.repository();
  project.commit('Write', { 'cart.py': other(1) + total('total', '1.1') });
  project.commit('Elsewhere', { 'cart.py': other(2) + total('total', '1.1') });
  project.commit('Raise tax', { 'cart.py': other(2) + total('total', '1.2') });
  project.commit('Format', {
    'cart.py': other(2) + total('total', '1.2').replace('subtotal * 1.2', 'subtotal*1.2'),
  });
  project.commit('Move', {
    'cart.py': other(2),
    'pay.py': total('amount_due', '1.2').replace(', 2)', ', 3)'),
  });
  return project;
}

async function historyOf(project: TestRepository, args: object = {}) {
  const { commits, note } = await tool(project, 'get_history', {
    path: 'pay.py',
    symbol: 'amount_due',
    ...args,
  });
  const rows = commits.map(({ subject, change, symbol, path, line }: Commit & SymbolEvent) =>
    [subject, change, symbol, `${path}:${line}`].join(' '),
  );
  return { commits, rows, note };
}

test("a function's history passes through a commit that renames, moves and edits it", async () => {
  const project = travelled();
  const { commits, rows } = await historyOf(project);
  expect(rows).toEqual([
    'Move renamed amount_due pay.py:1',
    'Format formatting total cart.py:7',
    'Raise tax body total cart.py:7',
    'Write added total cart.py:7',
  ]);
  expect(commits[0]).toMatchObject({ edited: true, before: { symbol: 'total', path: 'cart.py' } });
  expect((await historyOf(project, { rev: 'HEAD~2..HEAD' })).rows).toEqual(rows.slice(0, 2));
  expect((await historyOf(project, { query: 'tax' })).rows).toEqual([rows[2]]);

  const cut = await historyOf(sandbox.clone(project, 'shallow', '--no-local', '--depth=2'));
  expect([cut.rows[1], cut.note]).toEqual([
    'Format unknown total cart.py:7',
    expect.stringContaining('shallow'),
  ]);

  project.commit('Deny', { 'gitmanager.yaml': 'deny: [cart.py]\n' });
  const denied = await historyOf(project);
  expect([denied.rows, denied.note]).toEqual([
    ['Move unknown amount_due pay.py:1'],
    expect.stringContaining('withheld'),
  ]);
  expect(JSON.stringify(await tool(project, 'get_blame', { path: 'pay.py', follow: true }))).not.toContain(
    'cart.py',
  );
});

test('a function is followed into a file that a later commit deletes', async () => {
  const project = sandbox.repository();
  project.commit('Write', { 'all.py': other(1) + total('amount_due', '1.1') });
  project.commit('Split', { 'pay.py': total('amount_due', '1.1') });
  project.commit('Delete', { 'all.py': null });
  expect((await historyOf(project)).rows).toEqual([
    'Split copied amount_due pay.py:1',
    'Write added amount_due all.py:7',
  ]);
});

test('both sides of a merge are followed', async () => {
  const project = sandbox.repository();
  const start = total('amount_due', '1.1');
  project.commit('Write', { 'pay.py': start });
  project.git('switch', '--create', 'side');
  project.commit('Side', { 'pay.py': start.replace('rounded, 0', 'rounded, 1') });
  project.git('switch', 'main');
  project.commit('Main', { 'pay.py': start.replace('discount)', 'discount=0)') });
  project.git('merge', 'side', '--message=Join');
  expect((await historyOf(project)).commits.map(({ change }: SymbolEvent) => change).sort()).toEqual([
    'added',
    'body',
    'merged',
    'signature',
  ]);
});

test('a line is traced to the commit that wrote it, and the commits on the way are named', async () => {
  const { answer } = await jobsIn(travelled());
  const why = async (line: number) => {
    const lines = { startLine: line, endLine: line };
    return (await answer({ text: '', job: { kind: 'why', path: 'pay.py', lines } })).plain;
  };
  expect(await why(3)).toMatch(
    /written by:\s+### Raise tax.*Move: moved or copied from `cart.py`\n.*Format: only formatted/s,
  );
  expect(await why(4)).toMatch(/last changed by:\s+### Move/);
});

test('lines outside any function are followed as git blame -C -C follows them', async () => {
  const project = sandbox.repository();
  const notes = 'The first of several sentences that belong together.\nThe second of them, just as long.\n';
  const written = project.commit('Write', { 'a.md': `# Kept\n${'Stays here.\n'.repeat(20)}${notes}` });
  project.commit('Split', { 'a.md': `# Kept\n${'Stays here.\n'.repeat(20)}`, 'b.md': notes });
  expect(project.git('blame', '-C', '-C', '--porcelain', 'b.md')).toContain(`${written} 23 2`);
  expect((await tool(project, 'get_blame', { path: 'b.md', startLine: 2, follow: true })).lines).toEqual([
    { line: 2, commit: written, path: 'a.md', originalLine: 23 },
  ]);
});

test('a search by range, date or code never confirms a guess at what tools may not read', async () => {
  const project = sandbox.repository();
  const token = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`;
  project.commit('Secrets', { '.env': 'WORD=hunter2\n', 'app.py': `token = "${token}"\n` });
  project.commit('Retry', { 'net.py': 'retries = 3\n' });
  project.git('commit', '--allow-empty', '--date=2001-02-03T12:00:00Z', '--message=Old');
  const subjects = async (args: object) =>
    (await tool(project, 'get_history', args)).commits.map(({ subject }: Commit) => subject);
  expect(await subjects({ rev: 'HEAD~2..' })).toEqual(['Old', 'Retry']);
  expect(await subjects({ after: '2001-02-03', before: '2001-02-04' })).toEqual(['Old']);
  expect(await subjects({ code: 'retries =' })).toEqual(['Retry']);
  expect([await subjects({ code: 'hunter2' }), await subjects({ code: token.slice(0, 20) })]).toEqual([
    [],
    [],
  ]);
  expect(await refusalOf(project, 'get_history', { after: 'yesterday' })).toBe('invalid_argument');
  writeSetting(null, 'sharing.content', false);
  expect(await refusalOf(project, 'get_history', { code: 'retries' })).toBe('sharing_disabled');
  expect(await refusalOf(project, 'get_history', { path: 'net.py', symbol: 'retries' })).toBe(
    'sharing_disabled',
  );
});
