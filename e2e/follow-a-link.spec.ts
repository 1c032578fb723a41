import { gitmanager } from '../testing/command-line';
import { expect, test } from './support/fixtures';

test('a link opens its lines in a repository that the user connected, and leads nowhere else', async ({
  sandbox,
  launch,
}) => {
  const [shop, stranger] = [sandbox.repository('项目 (副本)'), sandbox.repository('stranger')];
  const [link, strangersLink] = await Promise.all(
    [shop, stranger].map(async (repository) => {
      repository.commit('Add', { '商店 (1).ts': 'one\ntwo\nthree\n' });
      const { citation } = (
        await gitmanager(repository, ['tool', 'read_file', '{"path": "商店 (1).ts", "startLine": 2}'])
      ).json();
      return citation.slice(citation.indexOf('](') + 2, -1);
    }),
  );
  await gitmanager(shop, ['mcp', 'install', 'cursor']);

  const window = await launch({ root: link }, { ownProcess: true });
  const { app, page, detail } = window;
  await expect(page).toHaveTitle('项目 (副本) – GitManager');
  await expect(detail.locator('.marked-line')).toHaveCount(2);

  await app.evaluate(({ app }, url) => app.emit('open-url', {}, url), strangersLink);
  await expect(window.notice('cites a repository that was not opened here')).toBeVisible();
  expect(app.windows()).toHaveLength(1);

  const operation = { kind: 'reset', target: 'HEAD', mode: 'hard' };
  const proposal = JSON.stringify({ operation, reason: 'To start afresh' });
  const { id } = (await gitmanager(shop, ['tool', 'propose_plan', proposal])).json();
  await expect(window.notice('The command line proposes')).toBeVisible();
  const DISPLAY = await app.evaluate(() => process.env.DISPLAY);
  expect(await gitmanager(shop, ['plan', 'open', id], { env: { DISPLAY } })).toMatchObject({ code: 0 });
  await expect(page.getByText('To start afresh')).toBeVisible();
  expect(await window.notice('The command line proposes').count()).toBe(0);
});
