import { issueCertificate, proxiedHost, startProxy } from '../testing/proxy';
import { ScriptedModel } from '../testing/scripted-model';
import { expect } from './support/fixtures';
import { ask, test } from './support/model';

test("through Chromium, a request follows no redirect, tells nothing of the user, and takes any server's headers", async ({
  sandbox,
  launch,
  model,
}) => {
  const elsewhere = await new ScriptedModel().start();
  const repository = sandbox.repository();
  repository.commit('First', { 'a.txt': 'a\n' });
  const window = await launch(repository, { env: { ...model.env, GITMANAGER_API_KEY: 'sk-secret' } });
  const failure = window.assistant.getByRole('alert').last();

  model.will({ status: 307, headers: { location: `${elsewhere.url}/chat/completions` } });
  await ask(window, 'Where?');
  await expect(failure).toContainText('redirects elsewhere');
  await window.idle();
  expect(elsewhere.requests).toEqual([]);

  const headers = { 'x-reason': Buffer.from('余额不足').toString('latin1'), 'set-cookie': 'visitor=1' };
  model.will({ status: 402, headers }, { text: 'Because.' });
  await ask(window, 'How?');
  await expect(failure).toContainText('no credit left');
  await ask(window, 'Why?');
  await expect(window.assistant).toContainText('Because.');

  const sent = model.requests.at(-1)?.headers;
  expect(sent).toMatchObject({ 'user-agent': 'GitManager', 'accept-language': '*' });
  for (const name of ['cookie', 'origin', 'referer']) expect(sent).not.toHaveProperty(name);
  await elsewhere.stop();
});

test('an unknown authority is refused, and HTTPS_PROXY works with a password and NODE_EXTRA_CA_CERTS', async ({
  sandbox,
  launch,
}) => {
  const { authority, ...tls } = issueCertificate(sandbox);
  const model = await new ScriptedModel(undefined, tls).start();
  const proxy = await startProxy(model.port);
  const repository = sandbox.repository();
  repository.commit('First', { 'a.txt': 'a\n' });

  const direct = await launch(repository, { env: model.env, ownProcess: true });
  await ask(direct, 'Why?');
  await expect(direct.assistant.getByRole('alert')).toContainText('is not trusted');
  expect(model.requests).toEqual([]);
  await direct.app.close();

  const env = {
    ...model.env,
    GITMANAGER_BASE_URL: model.url.replace('127.0.0.1', proxiedHost),
    HTTPS_PROXY: `http://me:p%40ss@127.0.0.1:${proxy.port}`,
    NODE_EXTRA_CA_CERTS: authority,
  };
  const proxied = await launch(repository, { env });
  model.will({ text: 'Through.' });
  await ask(proxied, 'Why?');
  await expect(proxied.assistant).toContainText('Through.');
  expect(proxy.greetings).toEqual([expect.stringContaining(`Basic ${btoa('me:p@ss')}`)]);
  proxy.stop();
  await model.stop();
});
