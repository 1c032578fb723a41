import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { ensureElectron } from '../scripts/setup/electron.mjs';
import { expect, test } from './support/fixtures';

const projectRoot = fileURLToPath(new URL('..', import.meta.url));

test('the page reaches nothing but its own channels, and Chromium asks nobody for anything', async ({
  sandbox,
  launch,
}) => {
  // It is Chromium's proxy too, so any request for any host would arrive here.
  const requests: (string | undefined)[] = [];
  const server = createServer((request, response) => response.end(String(requests.push(request.url))));
  server.on('connect', (request, socket) => requests.push(request.url) && socket.destroy());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const repository = sandbox.repository().write({ 'a.txt': 'a\n' });
  const window = await launch(repository, {
    workspace: 'Changes',
    program: [ensureElectron(), `--proxy-server=${url}`, projectRoot],
  });
  const { app, page } = window;
  const pageUrl = page.url();
  await window.changes.getByLabel('Summary').fill('A mispelt wrod');

  const logged = (await page.consoleMessages()).map((message) => message.text());
  expect(logged.filter((text) => text.includes('Content-Security-Policy'))).toEqual([]);

  const outcomes = await page.evaluate(
    async ({ url, file }) => {
      const tried = (attempt: Promise<unknown>) =>
        attempt.then(
          () => 'allowed',
          () => 'blocked',
        );
      const inline = Object.assign(document.createElement('script'), { textContent: 'window.ran = true' });
      document.body.append(inline, Object.assign(document.createElement('iframe'), { src: url }));
      return {
        node: [typeof require, typeof process],
        inlineScript: 'ran' in globalThis,
        fetch: await tried(fetch(url, { mode: 'no-cors' })),
        file: await tried(fetch(file)),
        image: await tried(Object.assign(new Image(), { src: url }).decode()),
        script: await tried(import(url)),
        newWindow: open(url),
        notifications: await Notification.requestPermission(),
        camera: (await navigator.permissions.query({ name: 'camera' })).state,
      };
    },
    { url, file: pathToFileURL(repository.path('a.txt')).href },
  );
  expect(outcomes).toEqual({
    node: ['undefined', 'undefined'],
    inlineScript: false,
    fetch: 'blocked',
    file: 'blocked',
    image: 'blocked',
    script: 'blocked',
    newWindow: null,
    notifications: 'denied',
    camera: 'denied',
  });

  const opened = await app.evaluateHandle(({ shell }) => {
    const addresses: string[] = [];
    shell.openExternal = async (address) => void addresses.push(address);
    return addresses;
  });
  const call = (channel: string, input: unknown, visit = 1) =>
    page
      .evaluate((request) => globalThis.gitmanager.call(request), { id: 'test', visit, channel, input })
      .then(
        (reply) => reply.error?.code ?? 'done',
        () => 'rejected',
      );
  const secure = url.replace('http', 'https');
  expect([
    await call('desktop.openLink', url),
    await call('desktop.openLink', pathToFileURL(repository.root).href),
    await call('desktop.openLink', secure),
    await call('desktop.openIn', { app: 'editor', path: '../home' }),
    await call('desktop.copy', 7),
    await call('desktop.copy', 'text', 99),
    await call('constructor', null),
  ]).toEqual([
    'invalid_argument',
    'invalid_argument',
    'done',
    'not_found',
    'invalid_argument',
    'stale',
    'rejected',
  ]);
  await window.idle();
  expect(await opened.jsonValue()).toEqual([secure]);

  const preferences = await app.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows().map(({ webContents }) => webContents.getLastWebPreferences()),
  );
  expect(preferences).toMatchObject([
    { sandbox: true, contextIsolation: true, nodeIntegration: false, webviewTag: false },
  ]);

  const stranger = await app.evaluate(
    async ({ BrowserWindow }, { preload, pageUrl }) => {
      const other = new BrowserWindow({ show: false, webPreferences: { preload } });
      await other.loadURL(pageUrl);
      const call = `gitmanager.call({ id: 'test', visit: 1, channel: 'window.state', input: undefined }).catch(String)`;
      return other.webContents.executeJavaScript(call).finally(() => other.destroy());
    },
    { preload: `${projectRoot}out/preload/preload.cjs`, pageUrl },
  );
  expect(stranger).toContain('The sender is not a GitManager window.');

  const navigation = await app.evaluate(async ({ BrowserWindow }, url) => {
    const [{ webContents }] = BrowserWindow.getAllWindows();
    const attempt = new Promise((resolve) =>
      webContents.once('will-frame-navigate', (event) => resolve(event.defaultPrevented)),
    );
    await webContents.executeJavaScript(`location.href = '${url}'`);
    return { prevented: await attempt, url: webContents.getURL() };
  }, url);
  expect(navigation).toEqual({ prevented: true, url: pageUrl });
  await app.close();
  server.close();
  expect(requests).toEqual([]);
});
