// The built SDK, as a user's script meets it: by its package's name, on the host's Node.
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { heldGit } from '../e2e/support/held-git';
import { sdkTools } from '../electron/sdk/table';
import { sandbox } from '../testing/isolate';
import { checkout, sdkUser, startScript } from '../testing/sdk';
import { shop, shopFiles } from '../testing/shop';

const example = (name: string) => readFileSync(join(checkout, 'sdk/examples', name), 'utf8');

function listProcesses() {
  return execFileSync('ps', ['-A', '-o', 'pid=,ppid=,stat='], { encoding: 'utf8' })
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .flatMap(([id, parent, state = 'Z']) => (state.startsWith('Z') ? [] : { id, parent }));
}

function descendantsOf(id: string | undefined, all = listProcesses()): (string | undefined)[] {
  return all
    .filter(({ parent }) => parent === id)
    .flatMap((child) => [child.id, ...descendantsOf(child.id, all)]);
}

test('the examples find a caller that was left behind, and risky code with no test', async () => {
  const user = sdkUser(sandbox).write({
    'check.mjs': example('check-callers.mjs'),
    'report.mjs': example('untested-report.mjs'),
  });
  const project = shop({ 'src/use.ts': `import { legacy } from './price';\n${'legacy();\n'.repeat(25)}` });
  const run = (name: string, ...args: string[]) => startScript(user.path(name), project, args).ended;
  project.git('switch', '--create', 'topic');
  const price = shopFiles['src/price.ts'];
  project.commit('Charge', { 'src/price.ts': price.replace('return 0', 'return 1') });
  expect(await run('check.mjs', 'main')).toEqual({ code: 0, stdout: '', stderr: '' });

  project.commit('Add a rate', { 'src/price.ts': price.replace('legacy()', 'legacy(rate: number)') });
  const [check, report, noBase] = await Promise.all([
    run('check.mjs', 'main'),
    run('report.mjs'),
    run('check.mjs', 'mian'),
  ]);
  expect(check).toEqual({
    code: 1,
    stdout: expect.stringMatching(
      /^src\/server\.ts:6: .*legacy.*\n(src\/use.*\n){19}and 6 more uses of legacy\n$/,
    ),
    stderr: '',
  });
  expect(noBase).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/^fatal.*mian\nNo commit of HEAD.*\n$/),
  });
  expect(report.stdout).toContain('- `legacy` (src/price.ts:5): commits');
  expect(report.stdout).not.toContain('`price`');
});

test.skipIf(process.platform === 'win32').each([
  ['closes it', 'await whenHeld(); await repository.close(); console.log(await slow);', 'cancelled\n'],
  [
    'cancels, and ends without closing',
    'await whenHeld(); stop.abort(); console.log(await slow);',
    'cancelled\n',
  ],
  ['is killed', "await whenHeld(); process.kill(process.pid, 'SIGKILL');", ''],
])('no process is left after a script %s', async (_, ending, printed) => {
  const git = heldGit(sandbox, '-Gretry');
  const user = sdkUser(sandbox).write({
    'script.mjs': `
      import { once } from 'node:events';
      import { open } from 'gitmanager/sdk';
      const [repository, stop] = [await open(), new AbortController()];
      const slow = repository.call('get_history', { code: 'retry' }, stop).catch(({ code }) => code);
      const whenHeld = () => once(process.stdin.resume(), 'end');
      ${ending}`,
  });
  const { child, ended } = startScript(user.path('script.mjs'), shop(), [], git.env);
  await expect.poll(git.isRunning).toBe(true);
  const started = descendantsOf(String(child.pid));
  // The launcher, the server and Git.
  expect(started.length).toBeGreaterThanOrEqual(3);
  child.stdin.end();
  expect(await ended).toMatchObject({ stdout: printed, stderr: '' });
  await expect.poll(() => listProcesses().filter(({ id }) => started.includes(id))).toEqual([]);
});

test('a user’s tsc accepts the declarations with nothing else installed, and they have every tool', () => {
  const built = (path: string) => readFileSync(join(checkout, path));
  const options = {
    strict: true,
    exactOptionalPropertyTypes: true,
    module: 'nodenext',
    lib: ['es2020'],
    types: [],
  };
  const user = sandbox.folder('user').write({
    'node_modules/gitmanager/package.json': built('package.json'),
    'node_modules/gitmanager/out/main/sdk.d.ts': built('out/main/sdk.d.ts'),
    'tsconfig.json': JSON.stringify({ compilerOptions: { ...options, noEmit: true } }),
    'script.mts': `
      import { GitManagerError, open, type Result, type ToolName } from 'gitmanager/sdk';
      const names: Record<ToolName, 1> = { ${sdkTools.map(({ name }) => `${name}: 1`).join(', ')} };
      await using repository = await open('.');
      const { symbols, risks } = await repository.call('review_changes', { rev: 'HEAD' });
      const tested: 'yes' | 'no' | 'unknown' = symbols[0].tested;
      const message: string = risks[0].message;
      const edited: [number, number][] | undefined = symbols[0].editedLines;
      const status: Result<'get_status'> = await repository.call('get_status');
      for await (const { commits } of repository.pages('get_history', { limit: 5 })) commits[0].subject.trim();
      await repository.call('propose_plan', { operation: { kind: 'reset', target: 'HEAD', mode: 'hard' } });
      export const isOff = (error: unknown) => error instanceof GitManagerError && error.code === 'sharing_disabled';
      // @ts-expect-error
      status.branch.trim();
      // @ts-expect-error
      await repository.call('approve_plan');
      // @ts-expect-error
      await repository.call('read_file');
      // @ts-expect-error
      await repository.call('read_file', { path: 'a', startLine: '1' });
      // @ts-expect-error
      await repository.call('get_status', { misspelt: 1 });
      // @ts-expect-error
      await repository.call('propose_plan', { operation: { kind: 'reset', mode: 'hard' } });`,
  });
  const tsc = join(checkout, 'node_modules/typescript/bin/tsc');
  const { stdout, status } = spawnSync('node', [tsc], { cwd: user.root, encoding: 'utf8' });
  expect({ stdout, status }).toEqual({ stdout: '', status: 0 });
});
