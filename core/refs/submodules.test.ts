import { expect, test } from 'vitest';
import { sandbox } from '../../testing/isolate';
import { listSubmodules } from '../git/submodule';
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
