import { verifiedBy } from '../testing/verification';
import { expectAccessible } from './support/accessibility';
import { expect } from './support/fixtures';
import { ask, test } from './support/model';
import { cardIn } from './support/plans';

test('a finding is fixed: the checks run on a click, the edit is applied, and the model hears of it', async ({
  sandbox,
  launch,
  model,
}) => {
  const project = sandbox.repository();
  project.commit('Start', {
    ...verifiedBy({ test: '! grep -n wrong rules.txt' }),
    'rules.txt': 'one\ntwo\n',
  });
  project.write({ 'rules.txt': 'one\nwrong\n' });
  const window = await launch(project, { env: model.env, assistant: true });
  const { assistant, detail, dialog, page } = window;
  const checks = assistant.getByRole('region', { name: 'Checks that the assistant asked for' }).last();
  const asksForChecks = { calls: [['run_checks', {}]] as [string, object][] };

  model.will({ text: 'One fault.\n\n- Not a number rules.txt:2' });
  await assistant.getByRole('button', { name: 'Review my changes' }).click();
  await assistant.getByRole('button', { name: 'Show the finding in the diff' }).click();
  const edits = [{ path: 'rules.txt', oldString: 'wrong', newString: 'three' }];
  model.will(asksForChecks, { calls: [['propose_edit', { summary: 'Count', edits }]] }, { text: 'Here.' });
  await detail.getByRole('button', { name: 'Fix this' }).click();
  await dialog.getByRole('checkbox', { name: /^Let the assistant propose edits/ }).click();
  await dialog.getByRole('button', { name: 'Continue' }).click();

  await expect(checks.getByRole('button', { name: 'Run the checks' })).toBeDisabled();
  expect(model.requests[1].body).toContain('> Not a number');
  await checks.getByRole('button', { name: 'Trust these commands' }).click();
  await expect(checks.getByRole('button', { name: 'Run the checks' })).toBeEnabled();
  await expectAccessible(window, '.turn');
  expect(model.requests).toHaveLength(2);
  await checks.getByRole('button', { name: 'Run the checks' }).click();
  await expect(checks).toContainText(/The checks have run.*2:wrong/s);
  await cardIn(assistant).getByRole('button', { name: 'Verify and apply' }).click();
  await expect(cardIn(assistant).getByRole('status')).toHaveText('done');
  expect(model.requests[2].results.at(-1)).toContain('> 2:wrong');
  expect(project.read('rules.txt')).toBe('one\nthree\n');

  model.will(asksForChecks);
  await ask(window, 'Did it work?');
  await expect(checks.getByRole('button', { name: 'Not now' })).toBeVisible();
  expect(model.requests[4].body).toMatch(/ran to its end\. Every check passed/);
  await page.keyboard.press('Escape');
  await expect(checks).toHaveText('The answer was stopped, and the checks with it.');
});
