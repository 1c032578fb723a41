import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { allowEdits, create, replace } from '../../testing/edits';
import { sandbox } from '../../testing/isolate';
import { stateOf } from '../../testing/plans';
import { refusalOf, tool } from '../../testing/tools';
import { listPlans } from '../plans/queue';
import type { RequestedEdit } from '../schemas/edit';
import { readSettings, settingsPath, writeSetting } from '../settings/settings';
import { openRepository } from '../settings/trust';
import { describeTools } from '../tools/table';
import { draftFiles } from './draft';

const rules = 'deny: ["secrets/**"]\nreadOnly: ["migrations/**"]\n';

function guardedProject() {
  const project = sandbox.repository();
  sandbox.folder('project-other').write({ 'a.txt': 'x\n' });
  sandbox.repository('project/nested').commit('Inner', { 'a.txt': 'x\n' });
  symlinkSync('../project-other', project.path('outside'));
  symlinkSync('src', project.path('inside'));
  symlinkSync('src/a.txt', project.path('link.txt'));
  const id = project.commit('Start', {
    ...Object.fromEntries(
      ['src/a.txt', 'secrets/a.txt', 'migrations/1.sql', '.env', 'dist/a.txt'].map((path) => [path, 'x\n']),
    ),
    'key.txt': '-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBgkq\n',
    '.gitignore': 'dist/\n*.log\n',
    'gitmanager.yaml': rules,
  });
  project.git('update-index', '--add', '--cacheinfo', `160000,${id},absent-module`);
  return project;
}

test('nothing outside, in .git, behind a link, sensitive, ignored, denied or read-only is touched', async () => {
  const project = guardedProject();
  const repository = await openRepository(project.root);
  const paths = [
    ...[
      '../project-other/a.txt',
      project.path('src/a.txt'),
      '\\\\server\\share\\a',
      'C:/a',
      'src/../../a',
      '.',
    ],
    ...[
      '.git/config',
      '.GIT/hooks/pre-commit',
      'src/.git/x',
      'git~1/config',
      '.git./x',
      '.g\u200Cit/x',
      '.git',
    ],
    ...[
      'outside/a.txt',
      'inside/a.txt',
      'link.txt',
      'nested/a.txt',
      'absent-module/a.txt',
      '.gitmodules',
      'src',
    ],
    ...['.env', 'src/.ENV.local', 'id_rsa', 'a.pem', 'key.txt', 'dist/a.txt', 'new.log', ':new.log'],
    ...['secrets/a.txt', 'Secrets/b.txt', 'migrations/1.sql', 'MIGRATIONS/2.sql', 'migrations./2.sql'],
    ...[
      'gitmanager.yaml',
      './GitManager.YAML',
      'gitmanager.yaml.',
      '.gitmanager.yml',
      'src/../gitmanager.yaml',
    ],
    ...['SRC/b.txt', 'x'.repeat(300)],
  ];
  for (const path of paths) {
    const edits: RequestedEdit[] = [
      create(path),
      { path, renameTo: 'free.txt' },
      { path: 'src/a.txt', renameTo: path },
    ];
    for (const edit of edits) {
      await expect(draftFiles(repository, [edit]), JSON.stringify(edit)).rejects.toMatchObject({
        code: 'path_refused',
      });
    }
  }
  for (const edits of [[create('src/A.txt')], [create('new/a'), create('New/b')]]) {
    await expect(draftFiles(repository, edits)).rejects.toThrow('would be one name');
  }
  expect(
    await draftFiles(repository, [{ path: 'src/a.txt', renameTo: 'src/A.txt' }, create('.env.example')]),
  ).toHaveLength(2);
});

test("Git's folder, its hooks and the user's settings are not edited where they lie among the files", async () => {
  const project = sandbox.repository(
    'dotfiles',
    `--separate-git-dir=${sandbox.folder('dotfiles').path('store')}`,
  );
  process.env.GITMANAGER_HOME = project.path('config');
  project.git('config', 'core.hooksPath', '.husky/_');
  project.write({
    '.husky/_/h': '',
    '.husky/pre-commit': '',
    'tools/push.sh': '',
    'config/settings.json': '',
  });
  symlinkSync('../../tools/push.sh', project.path('.husky/_/pre-push'));
  const repository = await openRepository(project.root);
  for (const path of ['store/info/attributes', '.husky/pre-commit', 'tools/push.sh', 'config/new.json'])
    await expect(draftFiles(repository, [create(path)]), path).rejects.toThrow("Git's hooks or own files");
  expect(await draftFiles(repository, [create('tools/other.sh'), create('store.txt')])).toHaveLength(2);
});

test('edits are offered and taken only where they are on, and while content is shared', async () => {
  const project = sandbox.repository();
  project.commit('Start', { 'a.txt': 'x\n' });
  const repository = await openRepository(project.root);
  const args = { summary: 'Change', edits: [replace('a.txt', 'x', 'y')] };
  const isOffered = () => describeTools(repository).some(({ name }) => name === 'propose_edit');

  expect(() => writeSetting(null, 'edits.enabled', true)).toThrow('one repository at a time');
  writeSetting(null, 'edits.approval', 'file');
  writeFileSync(settingsPath(null), JSON.stringify({ version: 1, values: { 'edits.enabled': true } }));
  expect([readSettings(repository)['edits.enabled'], isOffered()]).toEqual([false, false]);
  expect(await refusalOf(project, 'propose_edit', args)).toBe('not_allowed');

  const { approve } = await allowEdits(project);
  expect(isOffered()).toBe(true);
  const plan = await tool(project, 'propose_edit', args);
  expect(plan).toMatchObject({
    state: 'pending',
    operation: { kind: 'edit' },
    edit: { files: [{ path: 'a.txt' }] },
  });
  expect(await refusalOf(project, 'propose_plan', { operation: { kind: 'edit', ...args } })).toBe(
    'invalid_argument',
  );
  writeSetting(repository, 'sharing.content', false);
  expect(await refusalOf(project, 'propose_edit', args)).toBe('sharing_disabled');
  writeSetting(repository, 'edits.enabled', false);
  await expect(approve(plan)).rejects.toMatchObject({ code: 'not_allowed' });
});

test('rules are applied again at approval, and neither a mistake in them nor the queue loosens one', async () => {
  const project = sandbox.repository();
  project.commit('Start', { 'a.txt': 'x\n', 'migrations/1.sql': 'x\n', 'gitmanager.yaml': rules });
  const { repository, propose, approve } = await allowEdits(project);
  const before = stateOf(project);
  const edits = [replace('a.txt', 'x', 'y')];
  const [tightened, mistaken, forged] = [await propose(edits), await propose(edits), await propose(edits)];

  project.write({ 'gitmanager.yaml': 'readOnly: ["*.txt"]\n' });
  await expect(approve(tightened)).rejects.toMatchObject({ code: 'path_refused' });
  project.write({ 'gitmanager.yaml': `${rules}readonly: [a]\n` });
  await expect(propose(edits)).rejects.toThrow('line 3');
  await expect(approve(mistaken)).rejects.toMatchObject({ output: expect.stringContaining('line 3') });

  project.write({ 'gitmanager.yaml': rules });
  const file = project.path(`.git/gitmanager/plans/${forged.id}.json`);
  writeFileSync(file, readFileSync(file, 'utf8').replaceAll('a.txt', 'migrations/1.sql'));
  expect((await listPlans(repository))[0]).toMatchObject({ id: forged.id, state: 'stale' });
  await expect(approve(forged)).rejects.toMatchObject({ code: 'stale' });
  expect(stateOf(project)).toEqual(before);
});
