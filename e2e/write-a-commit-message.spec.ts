import { execFileSync } from 'node:child_process';
import { changesIn } from './support/changes';
import { expect } from './support/fixtures';
import { test } from './support/model';

test('a draft grows from the template, outlives a restart and credits everyone', async ({
  sandbox,
  launch,
}) => {
  const project = sandbox.repository();
  project.git('commit', '--allow-empty', '--message=Start', '--author=Ada <ada@example.test>');
  project.write({ a: '', '.git/template': 'feat: \n\n# Say why.\n' }).git('add', 'a');
  project.git('config', 'commit.template', '.git/template');
  const first = await launch(project, { ownProcess: true, workspace: 'Changes' });
  const before = changesIn(first);
  await expect(before.summary).toHaveValue(/^feat:/);
  await expect(before.description).toHaveAttribute('placeholder', 'Say why.');
  await expect(before.button('Commit 1 file')).toBeDisabled();

  await before.button('Commit options').click();
  await first.menu('Sign off commits');
  await first.command('Add a co-author');
  await first.dialog.getByRole('option', { name: 'Ada' }).click();
  await expect(first.changes).toContainText('With Ada');
  await before.summary.fill('feat: 添加 a');
  await first.app.close();

  const window = await launch(project, { workspace: 'Changes' });
  const { summary, button } = changesIn(window);
  await expect(summary).toHaveValue('feat: 添加 a');
  await button('author@example.test').click();
  await window.dialog.getByLabel('Email address').fill('work@example.test');
  await window.page.keyboard.press('Enter');
  await expect(button('work@example.test')).toBeVisible();
  await button('Commit 1 file').click();

  await expect(summary).toHaveValue('feat: ');
  expect(project.git('log', '-1', '--format=%ae%n%B').split('\n')).toEqual([
    'work@example.test',
    'feat: 添加 a',
    '',
    'Co-authored-by: Ada <ada@example.test>',
    'Signed-off-by: Test Author <work@example.test>',
  ]);
  expect(project.git('config', '--global', 'user.email')).toBe('author@example.test');
});

test('amending a pushed commit warns, and signing asks for the passphrase', async ({ sandbox, launch }) => {
  const origin = sandbox.repository('origin');
  origin.commit('Strat\n\nThe reason.');
  const project = sandbox.clone(origin, 'project');
  const keys = sandbox.folder('keys');
  execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', 'open sesame', '-f', keys.path('key')]);
  keys.write({ signers: `author@example.test ${keys.read('key.pub')}` });
  project.git('config', 'gpg.format', 'ssh');
  project.git('config', 'gpg.ssh.allowedSignersFile', keys.path('signers'));
  project.git('config', 'commit.gpgSign', 'true');
  project.git('config', 'user.signingKey', keys.path('key'));
  project.write({ a: '' }).git('add', 'a');
  const window = await launch(project, { workspace: 'Changes' });
  const { summary, description, button } = changesIn(window);

  await window.changes.getByRole('checkbox', { name: 'Amend' }).check();
  await expect(description).toHaveValue('The reason.');
  await expect(window.changes).toContainText('Already pushed');
  await summary.fill('Start');
  await button('Amend last commit').click();
  await window.dialog.locator('input[type=password]').fill('open sesame');
  await window.page.keyboard.press('Enter');

  await expect(summary).toHaveValue('');
  expect(project.git('log', '--format=%G? %B')).toBe('G Start\n\nThe reason.');
});

test("a merge is committed with Git's message once its conflict is resolved", async ({ sandbox, launch }) => {
  const project = sandbox.repository();
  project.commit('Start', { a: '1\n' });
  project.git('switch', '--create', 'other');
  const theirs = project.commit('Theirs', { a: '2\n' });
  project.git('switch', 'main');
  const ours = project.commit('Ours', { a: '3\n' });
  const window = await launch(project, { workspace: 'Changes' });
  const { conflicts, summary, button } = changesIn(window);

  project.gitStops('merge', 'other');
  await expect(conflicts).toHaveCount(1);
  await expect(summary).toHaveValue("Merge branch 'other'");
  await expect(button('Commit merge')).toBeDisabled();
  project.write({ a: '3\n' }).git('add', 'a');
  await button('Commit merge').click();

  await expect(summary).toHaveValue('');
  expect(project.git('log', '-1', '--format=%P %B')).toBe(`${ours} ${theirs} Merge branch 'other'`);
});

test('a drafted message fills an empty box, and waits beside a typed one', async ({
  sandbox,
  launch,
  model,
}) => {
  const project = sandbox.repository().write({ a: 'a\n' });
  project.git('add', 'a');
  model.will({ text: 'Add a\n\nIt was missing.' }, { text: 'Create a' });
  const window = await launch(project, { env: model.env, workspace: 'Changes' });
  const { summary, description, button } = changesIn(window);

  await button('Draft a commit message').click();
  await expect(description).toHaveValue('It was missing.');
  await window.page.getByRole('button', { name: 'What was sent' }).click();
  await window.dialog.getByLabel('Show the exact JSON').check();
  expect(await window.dialog.locator('pre').textContent()).toBe(model.requests[0].body);
  await window.page.keyboard.press('Escape');
  await summary.fill('My own');
  await button('Draft a commit message').click();
  await expect(window.changes.getByRole('region', { name: 'Drafted message' })).toContainText('Create a');
  await expect(summary).toHaveValue('My own');
  await button('Use this').click();

  // An input method's Enter picks a candidate, whatever is held with it.
  await summary.dispatchEvent('keydown', { key: 'Enter', code: 'Enter', ctrlKey: true, isComposing: true });
  await summary.fill('Create a, at last');
  await summary.press('ControlOrMeta+Enter');
  await expect(summary).toHaveValue('');
  expect(project.git('log', '--format=%B')).toBe('Create a, at last');
});

test('a huge message is held back from the box, and amended whole', async ({ sandbox, launch }) => {
  const project = sandbox.repository();
  const body = 'One of very many lines.\n'.repeat(100_000).trimEnd();
  project.commit(`Huge\n\n${body}`);
  const window = await launch(project, { workspace: 'Changes' });
  const { summary, button } = changesIn(window);

  await window.changes.getByRole('checkbox', { name: 'Amend' }).check();
  await expect(button(/^Edit the whole message/)).toBeVisible();
  await summary.fill('Still huge');
  await button('Amend last commit').click();
  await expect(summary).toHaveValue('');
  expect(project.git('log', '--format=%B')).toBe(`Still huge\n\n${body}`);
});
