import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { ensureElectron } from '../../scripts/setup/electron.mjs';
import { findProgram } from '../../sdk/program';
import { gitmanager } from '../../testing/command-line';
import type { Sandbox } from '../../testing/sandbox';
import { checkout } from '../../testing/sdk';
import { expect, test } from './editor';

test.describe.configure({ timeout: 480_000 });

const price = `export function price(item: string) {
  const letters = item.length;
  return letters * 2;
}

export function legacy() {
  return 0;
}
`;
const markup = '<img src=x> [quit](command:workbench.action.quit) $(bug)';

/** `price` was written as `cost` in another file, and then renamed, moved and edited. */
function shop(sandbox: Sandbox, name = '商店 (shop)') {
  const project = sandbox.repository(name);
  const written = price.replace(' * 2', '');
  project.commit('Add the cost', { 'src/old.ts': written.replace('price', 'cost') });
  project.commit('Call it price', { 'src/old.ts': written });
  project.commit('Move it', { 'src/old.ts': null, 'src/price.ts': written });
  project.commit(`Double it ${markup}`, { 'src/price.ts': price });
  project.commit('Add the cart', {
    'src/cart.ts': `import { legacy, price } from './price';

export function total() {
  return price('tea');
}

export function receipt() {
  return legacy();
}
`,
    'test/cart.test.ts': `import { total } from '../src/cart';\n\ntest('adds up', () => total());\n`,
  });
  return project;
}

const withRate = { 'src/price.ts': price.replace('legacy()', 'legacy(rate: number)') };

test('callers, tests and risks follow unsaved edits, in a linked subfolder of a repository', async ({
  sandbox,
  startEditor,
}) => {
  const project = shop(sandbox);
  const link = sandbox.folder('links').path('source');
  symlinkSync(project.path('src'), link);
  const editor = await startEditor(link);
  const { page, lenses, problems, status } = editor;
  await expect(status).toHaveText(/no risks found/);
  await editor.open('price.ts');
  await expect(lenses).toHaveText([/1\scaller.*1\stest.*history/, /1\scaller.*no\stests.*history/]);

  await lenses
    .first()
    .getByText(/caller/)
    .click();
  await expect(page.locator('.peekview-widget .ref-tree')).toContainText("price('tea')");
  await page.keyboard.press('Escape');

  // The function's own test comes first, though its path sorts last.
  const throughTotal = Array.from({ length: 150 }, (_, index) => `test('sum ${index}', () => total());\n`);
  project.commit('Test more', {
    'test/all.test.ts': `import { total } from '../src/cart';\n${throughTotal.join('')}`,
    'test/price.test.ts': `import { price } from '../src/price';\n\ntest('prices tea', () => price('tea'));\n`,
  });
  await lenses
    .first()
    .getByText(/152\stests/)
    .click();
  const tests = page.locator('.quick-input-list .monaco-list-row');
  await expect(tests.first()).toHaveText(/prices tea.*uses it directly/);
  await expect(page.locator('.quick-input-visible-count')).toHaveText('152 Results');
  await page.keyboard.press('Enter');
  await expect(editor.activeTab).toContainText('price.test.ts');
  await expect(editor.cursor).toContainText('Ln 3,');
  project.git('reset', '--hard', 'HEAD~');

  project.write(withRate);
  await expect(status).toHaveText(/1 risk/);
  await status.click();
  await expect(problems).toHaveText([
    /cart\.ts/,
    /legacy.*GitManager.*Ln 8, Col 10/,
    /price\.ts.*Ln 6.*declared here/,
  ]);

  await editor.open('cart.ts');
  await page.keyboard.type('void 1;\nvoid 2;\n');
  await expect(problems.nth(1)).toContainText('Ln 10, Col 10');
  await expect(lenses).toHaveText([/no\scallers\sfound.*1\stest/, /no\scallers\sfound.*no\stests/]);
  const topOf = async (text: typeof lenses) => (await text.boundingBox())?.y ?? 0;
  const declaration = page.locator('.view-line', { hasText: 'receipt' });
  await expect.poll(async () => (await topOf(declaration)) - (await topOf(lenses.last()))).toBeLessThan(25);

  await editor.open('cart.ts', 10);
  await page.keyboard.press('End');
  for (const key of ['ArrowLeft', 'ArrowLeft', '1', 'Control+s']) await page.keyboard.press(key);
  await expect(status).toHaveText(/no risks found/);
  await expect(problems).toHaveCount(0);
  await expect(lenses.first()).toHaveText(/no\scallers\sfound.*1\stest/);
});

test('why a line is here, from Git and then from the model, and a function’s history', async ({
  sandbox,
  startEditor,
  model,
}) => {
  const project = shop(sandbox);
  const own = sandbox.folder('own');
  const pidFile = own.path('pid');
  const program = own.script(
    'gitmanager',
    `[ "$1" != sdk-server ] || echo $$ > '${pidFile}'\nELECTRON_RUN_AS_NODE=1 exec '${ensureElectron()}' '${join(checkout, 'out/main/cli.js')}' "$@"`,
  );
  const editor = await startEditor(project.root, {
    env: model.env,
    settings: { 'gitmanager.path': program },
  });
  const { page, answer, activeTab, cursor } = editor;
  await expect(editor.status).toHaveText(/no risks found/);
  await editor.open('price.ts');
  await page.keyboard.type('void 0;\n');
  await editor.open('price.ts', 1);
  await editor.run('GitManager: Why Is This Line Here?');
  await expect(editor.notice('not saved yet')).toBeVisible();

  await page.locator('.view-line', { hasText: 'return letters' }).click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Why Is This Line Here?' }).click({ delay: 300 });
  await expect(answer).toContainText(`Double it ${markup}`);
  await expect(answer).toContainText('Written without a model');
  await expect(answer.getByRole('link')).toHaveText(['price.ts:3', /price\.ts:/, 'Ask scripted']);
  expect(model.requests).toEqual([]);

  await answer.getByRole('link').nth(1).click();
  await expect(activeTab).toContainText(`price.ts (${project.git('rev-parse', 'HEAD~').slice(0, 7)})`);
  await answer.getByRole('link').first().click();
  await expect(activeTab).toHaveText(/^price\.ts$/);
  await expect(cursor).toContainText('Ln 4,');
  // Once it is saved, the citation has moved on disk too.
  await page.keyboard.press('Control+s');
  await editor.open('cart.ts');
  await answer.getByRole('link').first().click();
  await expect(cursor).toContainText('Ln 4,');

  await editor.run('GitManager: Why Is This Line Here?');
  await expect(answer.getByRole('link').first()).toHaveText('price.ts:4');
  model.will({ text: `It doubles the price, at src/price.ts:4. ${markup}` });
  await answer.getByRole('link', { name: 'Ask scripted' }).click();
  await expect(answer).toContainText('Written by scripted');
  await expect(answer.getByRole('link')).toHaveText(['price.ts:4']);
  await expect(answer.locator('img')).toHaveCount(0);

  await page.getByRole('tab', { name: 'price.ts' }).first().click();
  await editor.lenses.first().getByText('history').click();
  const commits = editor.rowsOf('Function History');
  await expect(commits).toHaveText([
    /Double it <img.*\$\(bug\).*edited/,
    /moved from src\/old\.ts/,
    /renamed from cost/,
    /added/,
  ]);
  await commits.nth(2).click();
  await expect(page.locator('.monaco-diff-editor')).toContainText(/cost.*price/s);
  await commits.last().click();
  await expect(activeTab).toContainText(`old.ts (${project.git('rev-parse', 'HEAD~4').slice(0, 7)})`);

  project.write({ 'src/price.ts': price.replace('function price', 'function charge') });
  await expect(editor.status).toHaveText(/1 risk/);
  await editor.open('price.ts', 2);
  await editor.lenses.first().getByText('history').click();
  await expect(page.getByText('In the last commit it is price, in src/price.ts.')).toBeVisible();
  await expect(commits).toHaveCount(4);

  // If its process dies, nothing that it said is left to go stale.
  await editor.run('View: Focus Problems');
  await expect(editor.problems.first()).toBeVisible();
  process.kill(Number(readFileSync(pidFile, 'utf8')), 'SIGKILL');
  await expect(editor.problems).toHaveCount(0);
  await editor.notice('GitManager stopped').getByRole('button', { name: 'Try Again' }).click();
  await expect(editor.problems.first()).toBeVisible();
});

test('two repositories and a plain folder: plans open in the window, sharing is obeyed, and agents get the server', async ({
  sandbox,
  startEditor,
  launch,
}) => {
  const [one, other] = [shop(sandbox), shop(sandbox, 'other').write(withRate)];
  const plain = sandbox.folder('plain').write({ 'loose.ts': 'function loose() {}\n' });
  const folders = [one, other, plain].map(({ root }) => ({ path: root }));
  const workspace = sandbox.folder('workspace').write({ 'all.code-workspace': JSON.stringify({ folders }) });
  const editor = await startEditor(workspace.path('all.code-workspace'), {
    settings: { 'chat.disableAIFeatures': false },
    env: { DISPLAY: process.env.DISPLAY ?? '' },
  });
  const { page, status } = editor;
  await expect(status).toHaveText(/no risks found \(商店/);
  await editor.run('View: Focus Problems');
  await expect(editor.problems.first()).toContainText(/cart\.ts.*other/);
  await editor.open('loose.ts');
  await editor.run('GitManager: Function History');
  await expect(editor.notice('not a file of a Git repository')).toBeVisible();

  await editor.run('Focus on Plans View');
  await expect(page.getByText('No plan waits for approval.')).toBeVisible();
  const proposal = { operation: { kind: 'reset', target: 'HEAD~', mode: 'soft' }, reason: 'To start afresh' };
  const { id, summary } = (
    await gitmanager(other, ['tool', 'propose_plan', JSON.stringify(proposal)])
  ).json();
  await expect(editor.notice('A plan waits')).toBeVisible();
  const plans = editor.rowsOf('Plans');
  await expect(plans).toHaveText([`${summary}other`]);
  const window = await launch(other, { ownProcess: true });
  await plans.click();
  await expect(window.page.getByText('To start afresh')).toBeVisible();
  await gitmanager(other, ['plan', 'reject', id]);
  await expect(plans).toHaveCount(0);
  await expect(page.locator('.activitybar [aria-label*="Plans that wait"]')).toHaveCount(0);

  await gitmanager(other, ['config', 'set', 'sharing.content', 'false']);
  await editor.run('View: Focus Problems');
  await expect(editor.problems).toHaveCount(0);
  await gitmanager(one, ['config', 'set', 'sharing.content', 'false']);
  await expect(status).toHaveText(/sharing is off/);

  await editor.run('MCP: List Servers');
  await editor.choose('GitManager');
  await editor.choose('Start Server');
  await expect(page.locator('.output-view')).toContainText(/Discovered\s\d\d\stools/);
});

test('an untrusted workspace runs nothing, no workspace names the program, and a missing one is explained', async ({
  sandbox,
  startEditor,
}) => {
  test.skip(findProgram(process.env) !== undefined, 'GitManager is installed on this machine.');
  const project = shop(sandbox);
  const ran = sandbox.folder('trace').path('ran');
  const program = project.script('program', `touch '${ran}'`);
  project.write({ '.vscode/settings.json': JSON.stringify({ 'gitmanager.path': program }) });
  const editor = await startEditor(project.root, { isTrusted: false, isInstalled: false });
  const { page, status } = editor;
  await expect(status).toHaveText(/not trusted/);
  await status.click();
  await page.getByRole('button', { name: 'Manage Trust' }).click();
  await page
    .getByRole('button', { name: /^Trust/ })
    .first()
    .click();

  await expect(status).toHaveText(/not installed/);
  await page.getByRole('button', { name: /^Close Modal/ }).click();
  await status.click();
  const missing = editor.notice(/GitManager was not found.*Install it/).first();
  await missing.getByRole('button', { name: 'How to Install' }).click();
  await expect(editor.answer).toContainText('Install GitManager');

  project.write({ 'node_modules/.keep': '', '.git/info/exclude': 'node_modules\nprogram\n.vscode\n' });
  symlinkSync(checkout, project.path('node_modules/gitmanager'));
  await editor.run('GitManager: Restart');
  await expect(status).toHaveText(/no risks found/);
  expect(existsSync(ran)).toBe(false);
});
