import { readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from '../../../testing/isolate';
import type { TestRepository } from '../../../testing/sandbox';
import { openRepository } from '../../settings/trust';
import { refreshIndexCopy } from './index-copy';
import { readStatus } from './status';

const longAgo = 1_600_000_000;
const touch = (project: TestRepository, name: string) => utimesSync(project.path(name), longAgo, longAgo);

async function refreshed(project: TestRepository) {
  const repository = await openRepository(project.root);
  await refreshIndexCopy(repository);
  const cache = join(repository.storeDir, 'cache');
  return {
    refresh: () => refreshIndexCopy(repository),
    copies: () => readdirSync(cache).map((name) => join(cache, name)),
    files: async () => (await readStatus(repository)).files,
  };
}

test('a touched file is not read again once the copy is refreshed', async () => {
  const project = sandbox.repository();
  project.commit('Start', { a: 'a\n', '.gitattributes': 'a filter=count\n' });
  project.git('config', '--global', 'filter.count.clean', 'echo >> .git/reads; cat');
  touch(project, 'a');
  const { files } = await refreshed(project);
  expect(project.read('.git/reads')).not.toBe('');

  project.write({ '.git/reads': '' });
  expect(await files()).toEqual([]);
  expect(project.read('.git/reads')).toBe('');
});

test("neither the index nor a submodule's is written, and no hook runs", async () => {
  const library = sandbox.repository('library');
  library.commit('Start', { b: 'b\n' });
  const project = sandbox.repository();
  project.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.root, 'library');
  project.commit('Start', { a: 'a\n' });
  project.script('.git/hooks/post-index-change', 'touch hooked');
  touch(project, 'a');
  touch(project, 'library/b');
  project.write({ 'library/new': '' });
  const indexes = () =>
    ['.git/index', '.git/modules/library/index'].map((name) => readFileSync(project.path(name)));
  const before = indexes();

  const { files } = await refreshed(project);
  expect(await files()).toEqual([{ path: 'library', staged: null, unstaged: 'modified', submodule: true }]);
  expect(indexes()).toEqual(before);
});

test('a copy is dropped when the index changes, or when it is damaged', async () => {
  const project = sandbox.repository();
  project.git('config', 'core.splitIndex', 'true');
  project.commit('Start', { a: 'a\n' });
  const { files, refresh, copies } = await refreshed(project);
  project.write({ a: 'b\n' }).git('add', 'a');
  const staged = [{ path: 'a', staged: 'modified', unstaged: null }];
  expect(await files()).toEqual(staged);

  await refresh();
  expect(copies()).toHaveLength(1);
  expect(await files()).toEqual(staged);
  for (const copy of copies()) writeFileSync(copy, 'damaged');
  expect(await files()).toEqual(staged);
});

test('an edit made in the moment that the index was written still shows', async () => {
  const project = sandbox.repository().write({ a: 'a\n' });
  project.git('config', 'core.trustCtime', 'false');
  touch(project, 'a');
  project.commit('Start');
  touch(project.write({ a: 'b\n' }), 'a');
  touch(project, '.git/index');
  const { files } = await refreshed(project);
  expect(await files()).toEqual([{ path: 'a', staged: null, unstaged: 'modified' }]);
});
