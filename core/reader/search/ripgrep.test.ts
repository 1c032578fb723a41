import { chmodSync } from 'node:fs';
import { expect, test, vi } from 'vitest';
import { queryContext } from '../../../testing/graph';
import { sandbox } from '../../../testing/isolate';
import { tool } from '../../../testing/tools';
import { findUnreadFiles } from '../../graph/queries/unread';
import { openRepository } from '../../settings/trust';

const program = vi.hoisted(() => ({ rgPath: '' }));
vi.mock('@vscode/ripgrep', () => program);

test.skipIf(process.platform === 'win32').each([
  ['53', 'exit 53'],
  ['SIGKILL', 'kill -9 $$'],
  ['2', 'exit 2'],
  ['101', 'case "$*" in *--files*) exit 101;; esac; exit 1'],
])('ripgrep that ends with %s is an error, and not a search with no match', async (status, script) => {
  program.rgPath = sandbox
    .folder('bin')
    .write({ rg: `#!/bin/sh\n${script}\n` })
    .path('rg');
  chmodSync(program.rgPath, 0o755);
  const project = sandbox.repository().write({ 'a.txt': 'needle\n' });
  expect((await tool(project, 'search_code', { query: 'needle' })).error).toMatchObject({
    code: 'internal',
    message: expect.stringContaining(`status ${status}`),
  });
});

test.skipIf(process.platform === 'win32')(
  'a search for unread files that fails is not one that found none',
  async () => {
    program.rgPath = sandbox.folder('bin').write({ rg: '#!/bin/sh\nexit 53\n' }).path('rg');
    chmodSync(program.rgPath, 0o755);
    const context = queryContext(
      await openRepository(sandbox.repository().write({ 'a.html': 'total '.repeat(2_000_000) }).root),
    );
    const found = await findUnreadFiles(context, { graph: await context.graph(), source: 'working' }, [
      'total',
    ]);
    expect(found.get('total')).toEqual([{ path: '', reason: 'search_failed' }]);
  },
);

test.skipIf(process.platform === 'win32')('a file that ripgrep could not open is not ruled out', async () => {
  const script = `case "$*" in
    *--files-with*) exit 2;;
    *--files*) printf './a.txt\\0';;
    *) echo 1:0:;;
  esac`;
  program.rgPath = sandbox
    .folder('bin')
    .write({ rg: `#!/bin/sh\n${script}\n` })
    .path('rg');
  chmodSync(program.rgPath, 0o755);
  const project = sandbox.repository().write({ 'a.txt': 'needle\n' });
  expect((await tool(project, 'search_code', { query: 'needle' })).matches).toMatchObject([
    { path: 'a.txt' },
  ]);
});
