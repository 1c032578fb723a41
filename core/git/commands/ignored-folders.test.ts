import { expect, test } from 'vitest';
import { sandbox } from '../../../testing/isolate';
import { locateRepository } from '../locate';
import { listIgnoredFolders } from './ignored-folders';

test('only a folder that a rule names, and that holds no tracked file, is listed', async () => {
  const project = sandbox.repository();
  project.commit('First', { 'dist/kept.txt': '', 'src/a.ts': '' });
  project.write({
    '.gitignore': 'node_modules/\ndist\n*.log\ncache/*\n:odd*\n',
    'dist/built.js': '',
    'node_modules/a/b.js': '',
    'new/index.ts': '',
    'new/node_modules/a.js': '',
    'bare/node_modules/a.js': '',
    'logs/today.log': '',
    'cache/entry': '',
    ':odd [1]/a': '',
  });
  expect(await listIgnoredFolders(await locateRepository(project.root))).toEqual([
    ':odd [1]',
    'bare/node_modules',
    'new/node_modules',
    'node_modules',
  ]);
});
