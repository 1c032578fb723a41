import { describe, expect, test } from 'vitest';
import { sandbox } from '../../testing/isolate';
import { twentyLines } from '../../testing/lines';
import { run, stateOf, tryToRun, undoLast } from '../../testing/plans';
import { listSubmodules } from '../git/commands/submodule';
import { undo } from '../journal/undo';
import { openRepository } from '../settings/trust';
import { updateSubmodules } from './update-submodules';

const path = '库 [1]';

/** A fresh clone of a project with one submodule. `advance` records a newer commit of it, as a pull would. */
async function project() {
  const library = sandbox.repository('library');
  library.git('config', '--global', 'protocol.file.allow', 'always');
  library.commit('One', { 'a.txt': 'one', 'b.txt': 'one', '.gitignore': 'local.cfg' });
  const source = sandbox.repository('source');
  source.git('submodule', 'add', library.root, path);
  source.commit('Add the library');
  const parent = sandbox.clone(source, 'parent');
  const repository = await openRepository(parent.root);
  return {
    library,
    parent,
    inner: sandbox.folder(`parent/${path}`),
    list: () => listSubmodules(repository),
    update: () => updateSubmodules(repository, undefined),
    advance(files: Record<string, string>) {
      const commit = library.commit('Newer', files);
      parent.git('update-index', '--cacheinfo', `160000,${commit},${path}`);
      return commit;
    },
  };
}

test('checks out, reports and updates a submodule and its own, carrying unrelated edits', async () => {
  const { library, inner, list, update, advance } = await project();
  expect(await list()).toMatchObject([{ path, state: 'absent' }]);
  await update();
  expect(await list()).toMatchObject([{ state: 'current', hasChanges: false }]);

  const nested = sandbox.repository('nested');
  nested.commit('Nested', { 'n.txt': 'deep' });
  library.git('submodule', 'add', nested.root, 'nested');
  const recorded = advance({ 'a.txt': 'two' });
  inner.write({ 'b.txt': 'mine' });
  expect(await list()).toEqual([{ path, recorded, state: 'moved', hasChanges: true }]);
  expect(await update()).toEqual([]);
  expect(['a.txt', 'b.txt', 'nested/n.txt'].map((name) => inner.read(name))).toEqual(['two', 'mine', 'deep']);
});

test.each(['a.txt', 'new.txt', 'local.cfg'])('never overwrites work in %s', async (name) => {
  const { inner, update, advance } = await project();
  await update();
  advance({ '.gitignore': '', [name]: 'theirs' });
  inner.write({ [name]: 'mine' });
  await expect(update()).rejects.toMatchObject({ code: 'conflict', output: expect.stringContaining(name) });
  expect(inner.read(name)).toBe('mine');
});

test('gives a branch to commits that had none', async () => {
  const { inner, update } = await project();
  await update();
  const mine = inner.commit('On a detached HEAD', { 'a.txt': 'mine' });
  const branch = `before-update-${mine.slice(0, 7)}`;
  expect(await update()).toEqual([{ path, branch }]);
  expect([inner.git('rev-parse', branch), inner.read('a.txt')]).toEqual([mine, 'one']);
});

test('leaves alone files that stand where a submodule is not checked out', async () => {
  const { inner, update } = await project();
  inner.write({ 'a.txt': 'mine' });
  await expect(update()).rejects.toMatchObject({ code: 'invalid_state' });
  expect(inner.read('a.txt')).toBe('mine');
});

test('an update is undone and redone from the repository above, nested submodules too', async () => {
  const { library, parent, inner, update, advance } = await project();
  const nested = sandbox.repository('nested');
  nested.commit('Nested', { 'n.txt': 'one' });
  library.git('submodule', 'add', nested.root, 'nested');
  advance({});
  await update();
  library.write({ 'nested/n.txt': 'two' }).git('-C', 'nested', 'commit', '--all', '--message=Deeper');
  library.git('-C', 'nested', 'push', 'origin', 'HEAD:refs/heads/deeper');
  advance({ 'a.txt': 'two' });
  const before = stateOf(inner.write({ 'b.txt': 'mine' }));
  await update();
  const after = stateOf(inner);
  expect(inner.read('nested/n.txt')).toBe('two');

  await undoLast(parent);
  expect(stateOf(inner)).toEqual(before);
  await undo(await openRepository(parent.root), { kind: 'redo' });
  expect(stateOf(inner)).toEqual(after);
});

describe('with submodule.recurse', () => {
  /** `origin/main`, which has been fetched, records a commit of the submodule that has not. */
  async function behind() {
    const { library, parent, inner, update } = await project();
    library.commit('Lines', { 'lines.txt': twentyLines() });
    const source = sandbox.folder('source');
    const record = () => {
      source.git('-C', path, 'pull', '--quiet');
      source.commit('Bump');
      parent.git('fetch', '--no-recurse-submodules');
    };
    record();
    parent.git('merge', '--quiet', 'origin/main');
    await update();
    const commit = library.commit('Newer', { 'lines.txt': twentyLines({ 1: 'newer' }) });
    record();
    parent.git('config', 'submodule.recurse', 'true');
    return { parent, inner, commit };
  }

  test.each([{ kind: 'sync' }, { kind: 'switch', branch: 'origin/main', detach: true }] as const)(
    'a submodule follows a $kind with its work, and undo takes it back',
    async (operation) => {
      const { parent, inner, commit } = await behind();
      const before = stateOf(inner.write({ 'lines.txt': twentyLines({ 20: 'mine' }), new: 'untracked' }));
      expect((await run(parent, operation)).preview.warnings).toContainEqual(
        expect.stringContaining('follows'),
      );
      expect([inner.git('rev-parse', 'HEAD'), inner.read('lines.txt')]).toEqual([
        commit,
        twentyLines({ 1: 'newer', 20: 'mine' }),
      ]);
      await undoLast(parent);
      expect(stateOf(inner)).toEqual(before);
    },
  );

  test('one whose work would conflict stays behind, and the plan says so', async () => {
    const { parent, inner } = await behind();
    const before = stateOf(inner.write({ 'lines.txt': twentyLines({ 1: 'mine' }) }));
    expect(await tryToRun(parent, { kind: 'sync' })).toMatchObject({
      state: 'done',
      failure: { code: 'conflict' },
    });
    expect(stateOf(inner)).toEqual(before);
  });
});
