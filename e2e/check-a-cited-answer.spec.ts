import { hash } from 'node:crypto';
import { gitmanager } from '../testing/command-line';
import { expectAccessible } from './support/accessibility';
import { expect } from './support/fixtures';
import { ask, questionField, test } from './support/model';

const auth = '// Signs people in.\nexport class LoginService {\n  check() {\n    return true;\n  }\n}\n';
const sha256 = hash('sha256', auth);

test('a citation shows its lines, notices an edit, and is invalid in another repository', async ({
  sandbox,
  launch,
  model,
}) => {
  const [shop, other] = [sandbox.repository('shop'), sandbox.repository('other')];
  for (const repository of [shop, other]) repository.commit('Add a login', { 'src/auth.ts': auth });
  shop.git('remote', 'add', 'origin', 'git@github.com:o/shop.git');
  const read = await gitmanager(shop, [
    'tool',
    'read_file',
    '{"path":"src/auth.ts","startLine":3,"endLine":5}',
    '--json',
  ]);
  const link = read.json().citation;
  model.will(
    {
      calls: [
        ['get_project_overview', {}],
        ['search_code', { query: 'LoginService' }],
      ],
    },
    { calls: [['read_file', { path: 'src/auth.ts', startLine: 3, endLine: 5 }]] },
    { text: 'A draft that cites ws.ts:1.' },
    () => ({
      text: `It always passes ${link.replace('auth.ts:3-5', 'misleading.ts:9')}. Also ${link.replace('src/auth.ts', 'src/ws.ts')}. And \`return false;\` in \`auth.ts:4\`.`,
    }),
  );
  await gitmanager(shop, ['config', 'set', '--global', 'assistant.contextTokens', '0']);
  const window = await launch(shop, { env: model.env });
  const { assistant, detail, page } = window;

  await ask(window, 'How does login work?');
  await expect(assistant).toContainText(
    /Lines read for 2 of 3 citations.*1 claim does not match.*is not verified/,
  );
  await window.idle();
  await expect(assistant).not.toContainText('A draft');
  const preview = page.locator('.citation-preview');
  await assistant.getByRole('button', { name: 'auth.ts:4 quote differs, unverified' }).focus();
  await expect(preview).toContainText(/is not in the cited lines.*return true;/);
  await page.keyboard.press('Escape');
  await assistant.getByRole('button', { name: 'auth.ts:3-5, lines read' }).hover();
  await expect(preview).toContainText(/src\/auth.ts:3-5check\(\)/);
  await assistant.getByRole('button', { name: 'ws.ts:3-5 not read, unverified' }).hover();
  await expect(preview).toContainText(/did not read these lines.*is not there/);
  await window.command('Copy the last answer as Markdown with permalinks');
  await expect
    .poll(() => window.app.evaluate(({ clipboard }) => clipboard.readText()))
    .toContain(`/o/shop/blob/${shop.git('rev-parse', 'HEAD')}/src/auth.ts#L3-L5) (not pushed yet)`);
  await expect(assistant.getByRole('button', { name: 'ws.ts:3-5 not read, unverified' })).toBeVisible();
  await assistant.getByText('listed files, searched once, read 1 file').click();
  await expect(assistant.getByRole('listitem').last()).toContainText('read_file path: "src/auth.ts"');

  await assistant.getByRole('button', { name: 'auth.ts:3-5, lines read' }).click();
  await expect(detail).toContainText(sha256);
  await expect(detail).toContainText('return true;');
  await expect(detail.locator('.marked-line')).toHaveCount(3);
  await expectAccessible(window, '.transcript', '.composer', '.citation-head');

  shop.write({ 'src/auth.ts': `\n\n${auth}` });
  await expect(detail).toContainText('are now lines 5–7');
  shop.write({ 'src/auth.ts': auth.replace('true', 'false') });
  await expect(detail.getByRole('region', { name: 'then and now' })).toContainText(
    /When cited.*true.*Now.*false/,
  );

  shop.write({ 'src/auth.ts': null });
  await assistant.getByRole('button', { name: 'ws.ts:3-5 not read, unverified' }).click();
  await expect(detail).toContainText('The assistant did not read these lines');
  await window.command('Open a citation…');
  await window.dialog.getByLabel('Citation', { exact: true }).fill(link);
  await page.keyboard.press('Enter');
  await expect(detail).toContainText('The cited file or commit is not there.');

  const asBefore = { text: `As before ${link}.` };
  model.will({ text: 'Still thinking', end: 'open' }, asBefore, asBefore);
  await ask(window, 'And then?');
  await expect(assistant).toContainText('Still thinking');
  await window.open(other.root);
  await model.requests[4].closed;
  await expect(page).toHaveTitle('other – GitManager');
  await window.idle();
  await expect(assistant.getByRole('article')).toHaveCount(0);

  await ask(window, 'And here?');
  await assistant.getByRole('button', { name: 'auth.ts:3-5 not read, unverified' }).click();
  await expect(detail).toContainText('This citation belongs to another repository');
  expect(model.requests[5].body).not.toContain('LoginService');
});

test('an answer loads nothing, can be stopped, and outlives a collapse of the sidebar', async ({
  sandbox,
  launch,
  model,
}) => {
  const repository = sandbox.repository();
  repository.commit('First', { 'a.txt': 'a\n' });
  const id = repository.git('rev-parse', '--short=8', 'HEAD');
  const long = `See ${id}.\n\n\`\`\`ts\nconst limit = 5;\n\`\`\`\n\n| ${'Unbreakable | '.repeat(9)}\n|${' - |'.repeat(9)}${'\n\nMore.'.repeat(50)}`;
  const text = `![picture](${model.url}/leak) <b>bold</b> [plain](${model.url}/leak) [docs](https://example.test/?q=1)`;
  model.will({ text, end: 'open' });
  const window = await launch(repository, { env: model.env });
  const { assistant, dialog, page } = window;

  await ask(window, 'Show me');
  await expect(assistant).toContainText('picture <b>bold</b> plain docs');
  await expect(assistant.locator('img, b, a')).toHaveCount(0);
  await expect(assistant.getByRole('button', { name: 'plain' })).toHaveCount(0);
  await assistant.getByRole('button', { name: 'docs' }).click();
  await expect(dialog).toContainText('https://example.test/?q=1');
  await dialog.getByRole('button', { name: 'Cancel' }).click();

  await questionField(window).fill('Half a thought');
  await page.keyboard.press('ControlOrMeta+J');
  await expect(assistant).toBeHidden();
  await page.keyboard.press('ControlOrMeta+L');
  await expect(questionField(window)).toBeFocused();
  await expect(questionField(window)).toHaveValue('Half a thought');

  await assistant.getByRole('button', { name: 'Stop' }).click();
  await expect(assistant).toContainText(/picture.*Stopped\./);
  await model.requests[0].closed;
  await window.idle();
  await expect(assistant.locator('img, b, a')).toHaveCount(0);
  expect(model.requests).toHaveLength(1);

  model.will({ text: long });
  await ask(window, 'At length');
  await expect(assistant.getByRole('article').last()).toContainText('The answer itself is not verified.');
  const commit = assistant.getByRole('button', { name: `Commit ${id}` });
  await expect(commit).toBeInViewport();
  const colourOf = (word: string) =>
    assistant.getByText(word, { exact: true }).evaluate((node) => getComputedStyle(node).color);
  expect(await colourOf('const')).not.toBe(await colourOf('5'));
  await assistant.getByRole('button', { name: 'Copy code' }).click();
  await expect
    .poll(() => window.app.evaluate(({ clipboard }) => clipboard.readText()))
    .toBe('const limit = 5;');
  expect((await assistant.getByRole('columnheader').first().boundingBox())?.height).toBeLessThan(35);
  await expectAccessible(window, '.transcript');
  await commit.click();
  await expect(window.detail).toContainText('First');
});
