import { gitmanager } from '../testing/command-line';
import { diverged } from '../testing/diverged';
import { expectAccessible } from './support/accessibility';
import { changesIn } from './support/changes';
import { expect } from './support/fixtures';
import { shop } from './support/graph';
import { test } from './support/model';
import { cardIn } from './support/plans';

test('the risk radar has tests written, approved file by file, and shows nothing of it with the assistant off', async ({
  sandbox,
  launch,
  model,
}) => {
  const project = shop(sandbox);
  const create = (path: string) => ({ path, oldString: '', newString: "test('token', () => {});\n" });
  model.will(
    {
      calls: [
        [
          'propose_edit',
          { summary: 'Test the token', edits: [create('token.test.ts'), create('extra.test.ts')] },
        ],
      ],
    },
    { text: 'Two tests.' },
  );
  const window = await launch(project, { env: model.env });
  const { page, detail, dialog } = window;
  const card = cardIn(window.assistant);
  const writeTests = detail.getByRole('button', { name: 'Write tests for this' });

  await window.command('Code graph: Risk radar');
  await detail.getByRole('option', { name: 'Session.token' }).click();
  await writeTests.click();
  await dialog.getByRole('checkbox', { name: 'Let the assistant propose edits in shop' }).click();
  await dialog.getByRole('radio', { name: /^Each file/ }).click();
  await expect(dialog.getByRole('radio', { name: /^Each file/ })).toBeChecked();
  await expectAccessible(window, '.dialog-body');
  await dialog.getByRole('button', { name: 'Continue' }).click();

  await expect(card).toContainText('It changes tests');
  expect(model.requests[0].body).toContain('Write tests for Session.token in src/auth/session.ts');
  await expect(card.getByRole('button', { name: 'Apply 0 of 2 unverified' })).toBeDisabled();
  await card.getByRole('checkbox', { name: 'Approve token.test.ts' }).check();
  await card.getByRole('button', { name: 'Apply 1 of 2 unverified' }).click();
  await expect(card.getByRole('status')).toHaveText('done');
  await expect(card).toContainText(/Unverified.*left out/s);
  expect(project.git('status', '--short')).toBe('?? token.test.ts');

  await page.keyboard.press('ControlOrMeta+,');
  await dialog.getByRole('tab', { name: 'Assistant and sharing' }).click();
  await dialog.getByRole('checkbox').first().click();
  await expect(dialog.getByRole('tab', { name: 'Edits' })).toBeHidden();
  await page.keyboard.press('Escape');
  await expect(detail.getByRole('option', { name: 'Session.token' })).toBeVisible();
  await window.idle();
  await expect(writeTests).toBeHidden();
});

test('a proposed resolution replaces one conflict, and never what the user has resolved', async ({
  sandbox,
  launch,
  model,
}) => {
  const gap = 'one\ntwo\nthree\nfour\nfive\n';
  const file = (side: string) => ({
    'list.txt': ['first', 'second', 'third'].map((name) => `${name} ${side}\n`).join(gap),
  });
  const project = diverged(sandbox, { base: file('base'), main: file('main'), feature: file('feature') });
  project.gitStops('merge', 'main');
  await gitmanager(project, ['config', 'set', 'edits.enabled', 'true']);
  model.will(
    { text: 'Too late.\n```\nfirst by the model\n```' },
    { text: 'Both are kept.\n```\nfive\nsecond of both\n```' },
  );
  const window = await launch(project, { env: model.env });
  const button = (name: string) => window.detail.getByRole('button', { name, exact: true });
  const proposal = window.detail.getByRole('region', { name: 'Proposed resolution' });

  await window.show('Changes');
  await changesIn(window).conflicts.click();
  await expect(window.detail.locator('.conflict-current').first()).toBeVisible();
  await button('Propose a resolution').click();
  await expect(proposal).toContainText('first by the model');
  await button('Take main').click();
  await expect(button('Accept')).toBeDisabled();

  await button('Propose a resolution').click();
  await expect(proposal).toContainText('Both are kept.');
  await expectAccessible(window, '.proposed-resolution');
  expect(JSON.parse(model.requests[1].messages.at(-1).content)).toMatchObject({
    before: expect.stringMatching(/^first main\n/),
    base: expect.stringContaining('second base'),
  });
  await button('Accept').click();
  await button('Save').click();
  await expect
    .poll(() => project.read('list.txt'))
    .toBe(
      `first main\n${gap}second of both\n${gap}<<<<<<< HEAD\nthird feature\n=======\nthird main\n>>>>>>> main\n`,
    );
});
