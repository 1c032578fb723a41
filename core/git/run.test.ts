import { rmSync } from 'node:fs';
import { getPriority } from 'node:os';
import { expect, test } from 'vitest';
import { sandbox } from '../../testing/isolate';
import { needs } from '../../testing/needs';
import { trustHooks } from '../../testing/plans';
import { openRepository } from '../settings/trust';
import { resolveCommit } from './commands/rev-parse';
import { inBatches, streamRecords } from './formats/records';
import { redactUrls } from './formats/url';
import { locateRepository } from './locate';
import { withWriteLock } from './lock';
import { readText, streamGit, writeGit } from './run';

test('what cannot be opened says why', async () => {
  const codeFor = (path: string) => locateRepository(path).catch(({ message }) => message);
  expect(await codeFor(sandbox.folder('plain').root)).toContain('is not a Git repository');
  expect(await codeFor(sandbox.repository('bare', '--bare').root)).toContain('has no working tree');
  expect(await codeFor(`${sandbox.root}/absent`)).toContain('does not exist');
});

test('a deleted folder and a missing Git are told apart', async () => {
  const repository = await locateRepository(sandbox.repository().root);
  process.env.PATH = sandbox.home;
  await expect(readText(repository, ['status'])).rejects.toMatchObject({ code: 'git_missing' });
  rmSync(repository.root, { recursive: true });
  await expect(readText(repository, ['status'])).rejects.toMatchObject({ code: 'not_found' });
});

test('variables that point at another repository are not passed on', async () => {
  const [git, other] = [sandbox.repository(), sandbox.repository('other')];
  Object.assign(process.env, { GIT_DIR: other.path('.git'), GIT_WORK_TREE: other.root });
  expect((await locateRepository(git.root)).gitDir).toBe(git.path('.git'));
});

test.each(['--output=x', '-h', '^HEAD', 'HEAD\nHEAD', ''])('the revision %j is refused', async (rev) => {
  const git = sandbox.repository();
  git.commit('Start');
  await expect(resolveCommit(await locateRepository(git.root), rev)).rejects.toMatchObject({
    code: 'invalid_argument',
  });
  expect(git.has('x')).toBe(false);
});

test('a commit can be named by its message', async () => {
  const git = sandbox.repository();
  const id = git.commit('Needle');
  git.commit('Hay');
  expect(await resolveCommit(await locateRepository(git.root), ':/Needle')).toBe(id);
});

test("cancelling a write ends its hook, which never sees Electron's mode or the model's key", async () => {
  const git = sandbox.repository();
  git.script('.git/hooks/pre-commit', 'echo "[$ELECTRON_RUN_AS_NODE$GITMANAGER_API_KEY]"; sleep 600');
  Object.assign(process.env, { ELECTRON_RUN_AS_NODE: '1', GITMANAGER_API_KEY: 'secret' });
  const controller = new AbortController();
  let printed = '';
  const onProgress = (text: string) => {
    printed += text;
    controller.abort();
  };
  await trustHooks(git);
  const commit = withWriteLock(await openRepository(git.root), (lock) =>
    writeGit(lock, ['commit', '--allow-empty', '-m', 'x'], { signal: controller.signal, onProgress }),
  );
  await expect(commit).rejects.toMatchObject({ name: 'AbortError' });
  expect(printed).toBe('[]\n');
});

test('cancelling a read ends what it has started, which holds its output open', async () => {
  needs('shell');
  const [repository, controller] = [await locateRepository(sandbox.repository().root), new AbortController()];
  const config = { 'alias.slow': '!echo started; sleep 600; :' };
  const output = streamGit(repository, ['slow'], { config, signal: controller.signal });
  expect(String((await output.next()).value)).toBe('started\n');
  controller.abort();
  await expect(output.next()).rejects.toMatchObject({ name: 'AbortError' });
});

test("a hook's terminal escapes reach neither progress nor the failure", async () => {
  const git = sandbox.repository();
  git.script('.git/hooks/pre-commit', String.raw`printf '\033[K\033[31mred\033[0m\n'; exit 1`);
  const printed: string[] = [];
  await trustHooks(git);
  const commit = withWriteLock(await openRepository(git.root), (lock) =>
    writeGit(lock, ['commit', '--allow-empty', '-m', 'x'], { onProgress: (text) => printed.push(text) }),
  );
  await expect(commit).rejects.toMatchObject({ output: 'red' });
  expect(printed.join('')).toBe('red\n');
});

test('records survive a chunk boundary inside a character', async () => {
  const bytes = Buffer.from('项目\0\0b\0');
  const chunks = ReadableStream.from([...bytes].map((byte) => Buffer.of(byte)));
  expect((await Array.fromAsync(streamRecords(chunks))).flat()).toEqual(['项目', '', 'b']);
});

test("batches of paths fit Windows' command line, and lose none", () => {
  const paths = Array.from({ length: 20_000 }, (_, index) => `src/file ${index}.ts`);
  const batches = [...inBatches(paths)];
  expect(batches.flat()).toEqual(paths);
  for (const batch of batches)
    expect(batch.map((path) => `":(literal)${path}"`).join(' ').length).toBeLessThan(30_000);
});

test.each([
  ["unable to access 'https://me:p@ss@host/x'", "unable to access 'https://***@host/x'"],
  ["unable to access 'https://me:a/b@2#@host/x/'", "unable to access 'https://***@host/x/'"],
  ['ssh://me:a/b@host/@scope/x', 'ssh://***@host/@scope/x'],
  [
    'http://host:8/@scope and http://host:{port}/@scope',
    'http://host:8/@scope and http://host:{port}/@scope',
  ],
  ['postgres://u:p@ss/w0rd@db/x', 'postgres://***@db/x'],
  ['https://token@host/x', 'https://***@host/x'],
  ['ssh://git@host/x and git@host:x', 'ssh://git@host/x and git@host:x'],
])('%s keeps no password', (text, redacted) => {
  expect(redactUrls(text)).toBe(redacted);
});

test.runIf(process.platform === 'linux')('a low-priority read runs at a lower priority', async () => {
  const repository = await locateRepository(sandbox.repository().root);
  // Git's own priority, once its input has ended: the shell may have been started before it was set.
  const config = { 'alias.priority': '!cat && cut -d" " -f19 /proc/$PPID/stat' };
  const priorityOf = async (folder) => Number(await readText(folder, ['priority'], { config }));
  expect(await priorityOf(repository)).toBe(getPriority());
  expect(await priorityOf({ ...repository, lowPriority: true })).toBe(Math.max(15, getPriority()));
});
