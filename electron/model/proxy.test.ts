import { expect, onTestFinished, test } from 'vitest';
import { englishJson } from '../../core/schemas/message';
import { smallProject, startModel } from '../../testing/assistant';
import { gitmanager } from '../../testing/command-line';
import { sandbox } from '../../testing/isolate';
import {
  hasDesktopProxy,
  issueCertificate,
  proxiedHost,
  setDesktopProxy,
  startProxy,
} from '../../testing/proxy';
import type { ScriptedModel } from '../../testing/scripted-model';
import { listModels } from './health';
import { findProxy } from './proxy';
import { parseMacProxy, parseWindowsProxy } from './system-proxy';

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

test.runIf(hasDesktopProxy())("the command line uses the desktop's proxy", async () => {
  const { authority, ...tls } = issueCertificate(sandbox);
  const proxy = await startProxyTo(await startModel(undefined, tls));
  const env = { ...proxy.env, ...setDesktopProxy(sandbox, proxy.port), NODE_EXTRA_CA_CERTS: authority };
  expect((await gitmanager(sandbox.folder('plain'), ['model', 'list'], { env })).stdout).toContain(
    'scripted',
  );
  expect(proxy.greetings).toHaveLength(1);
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
  ['*', 'a.test', true],
  ['other.test, corp.test', 'llm.corp.test', true],
  ['.corp.test', 'corp.test', true],
  ['corp.test', 'notcorp.test', false],
  ['corp.test:8443', 'corp.test', false],
  ['corp.test:443', 'corp.test', true],
  ['10.0.0.0/8', '10.1.2.3', true],
  ['10.0.0.0/8,fd00::/8,10.0.0.0/99', '11.1.2.3', false],
  ['fd00::/8', '[fd00::1]', true],
  ['192.168.*', '192.168.0.9', true],
  ['<local>', 'gpu-box', true],
])('with NO_PROXY=%s, %s is exempt: %s', async (rules, host, isExempt) => {
  Object.assign(process.env, { HTTPS_PROXY: 'proxy.test:3128', NO_PROXY: rules });
  expect((await findProxy(new URL(`https://${host}`)))?.href).toBe(
    isExempt ? undefined : 'http://proxy.test:3128/',
  );
});

test("macOS's and Windows' settings are read", () => {
  const mac = `<dictionary> {
  ExceptionsList : <array> {
    0 : *.local
    1 : 10.0.0.0/8
  }
  HTTPEnable : 0
  HTTPSEnable : 1
  HTTPSPort : 7890
  HTTPSProxy : proxy.test
}`;
  expect(parseMacProxy(mac)).toEqual({ https: 'proxy.test:7890', exempt: ['*.local', '10.0.0.0/8'] });

  const windows = (enabled: number, server: string) =>
    parseWindowsProxy(
      `    ProxyEnable    REG_DWORD    0x${enabled}\r\n    ProxyServer    REG_SZ    ${server}\r\n    ProxyOverride    REG_SZ    10.*;<local>\r\n`,
    );
  expect(windows(1, 'proxy.test:80')).toEqual({ other: 'proxy.test:80', exempt: ['10.*', '<local>'] });
  expect(windows(1, 'https=a.test:1;socks=b.test:2')).toMatchObject({
    https: 'a.test:1',
    other: 'socks5h://b.test:2',
  });
  expect(windows(0, 'proxy.test:80')).toEqual({ exempt: [] });
});
