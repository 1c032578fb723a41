import { expect, onTestFinished, test } from 'vitest';
import { englishJson } from '../../core/schemas/message';
import { smallProject, startModel } from '../../testing/assistant';
import { gitmanager } from '../../testing/command-line';
import { sandbox } from '../../testing/isolate';
import { issueCertificate, proxiedHost, startProxy } from '../../testing/proxy';
import type { ScriptedModel } from '../../testing/scripted-model';
import { listModels } from './health';
import { undiciFetch } from './undici-fetch';

async function startProxyTo(model: ScriptedModel) {
  const proxy = await startProxy(model.port);
  onTestFinished(proxy.stop);
  return {
    ...proxy,
    env: { ...model.env, GITMANAGER_BASE_URL: model.url.replace('127.0.0.1', proxiedHost) },
  };
}

test("a certificate from the user's own authority is refused, until the system or Node is told of it", async () => {
  const { authority, ...tls } = issueCertificate(sandbox);
  const model = await startModel(undefined, tls);
  const list = (env: object) =>
    gitmanager(sandbox.folder('plain'), ['model', 'list'], { env: { ...model.env, ...env } });
  expect((await list({})).stderr).toContain('is not trusted');
  expect(model.requests).toEqual([]);
  expect((await list({ NODE_EXTRA_CA_CERTS: authority })).stdout).toContain('scripted');
  if (process.platform === 'linux')
    expect((await list({ SSL_CERT_FILE: authority })).stdout).toContain('scripted');
});

test('a question goes through HTTPS_PROXY, which gets its password and not the key', async () => {
  const { authority, ...tls } = issueCertificate(sandbox);
  const model = (await startModel(undefined, tls)).will({ text: 'Through.' });
  const proxy = await startProxyTo(model);
  const env = {
    ...proxy.env,
    HTTPS_PROXY: `http://me:p%40ss@127.0.0.1:${proxy.port}`,
    NODE_EXTRA_CA_CERTS: authority,
    GITMANAGER_API_KEY: 'sk-secret',
  };
  expect((await gitmanager(smallProject(), ['ask', 'Why?'], { env })).stdout).toBe('Through.\n');
  expect(proxy.greetings).toEqual([expect.stringContaining(`CONNECT ${proxiedHost}:${model.port}`)]);
  expect(proxy.greetings[0]).toContain(`Basic ${btoa('me:p@ss')}`);
  expect(model.requests[0].key).toBe('sk-secret');
  expect(model.requests[0].headers).not.toHaveProperty('proxy-authorization');
});

test.each([
  ['http_proxy', ''],
  ['ALL_PROXY', 'socks5h://me:hunter2@'],
])('%s is used, but not for this computer, and is named when it is down', async (name, scheme) => {
  const model = await startModel();
  const proxy = await startProxyTo(model);
  Object.assign(process.env, model.env, { [name]: `${scheme}127.0.0.1:${proxy.port}` });
  await listModels(null);
  expect(proxy.greetings).toEqual([]);

  Object.assign(process.env, proxy.env);
  expect(await listModels(null)).toContain('scripted');
  expect(proxy.greetings).toEqual([expect.stringContaining(proxiedHost)]);

  proxy.stop();
  const failure = await listModels(null).catch((error) => englishJson(error));
  expect(failure).toContain(`through the proxy 127.0.0.1:${proxy.port}`);
  expect(failure).not.toContain('hunter2');
});

test.each([
  ['*', true],
  ['other.test, localhost', true],
  ['.localhost', true],
  ['calhost', false],
  ['localhost:1', false],
  ['localhost:PORT', true],
])('with NO_PROXY=%s, the host is exempt: %s', async (rules, isExempt) => {
  const model = await startModel();
  const proxy = await startProxyTo(model);
  process.env.NO_PROXY = rules.replace('PORT', String(model.port));
  const send = undiciFetch(new URL(`http://127.0.0.1:${proxy.port}`));
  expect((await send(new URL(`http://localhost:${model.port}/v1/models`), { method: 'GET' })).ok).toBe(true);
  expect(proxy.greetings).toHaveLength(isExempt ? 0 : 1);
});

test('a proxy of a kind that is not supported is refused, and not bypassed', async () => {
  const proxy = await startProxyTo(await startModel());
  Object.assign(process.env, proxy.env, { ALL_PROXY: `socks4://127.0.0.1:${proxy.port}` });
  await expect(listModels(null)).rejects.toMatchObject({ code: 'invalid_settings' });
});
