import { readdirSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { serveOverHttp } from '../../../testing/http-remote';
import { sandbox } from '../../../testing/isolate';
import { sharedProject } from '../../../testing/shared-project';
import type { TransferProgress } from '../../schemas/network';
import { initRepository } from '../commands/init';
import { progressReader } from '../formats/progress';
import { cloneRepository } from './clone';
import { parseRemoteUrl } from './remote-url';
import type { TransportOptions } from './transport';

const clone = (url: string, folder: string, options: TransportOptions = {}) =>
  cloneRepository(parseRemoteUrl(url), folder, { ...options, submodules: true });

test('clones under the home folder, with progress', async () => {
  const { bare } = sharedProject(sandbox);
  const reports: TransferProgress[] = [];
  const onProgress = progressReader((progress) => reports.push(progress));
  await clone(pathToFileURL(bare.root).href, '~/项目 (副本)/-x', { onProgress });
  expect(sandbox.folder('home').read('项目 (副本)/-x/readme.md')).toBe('one\n');
  expect(reports.at(-1)?.percent).toBe(100);
});

test('a counter that arrives in two pieces is read whole', () => {
  const reports: TransferProgress[] = [];
  const read = progressReader((progress) => reports.push(progress));
  read('remote: Counting objects:  50% (1/2)\rReceiving objects:  4');
  read('2% (42/100), 1.20 MiB | 300.00 KiB/s\r');
  expect(reports).toEqual([
    { phase: 'counting', percent: 50, amount: null },
    { phase: 'receiving', percent: 42, amount: '1.20 MiB | 300.00 KiB/s' },
  ]);
});

test('a cancelled or failed clone leaves the place as it found it', async () => {
  const server = await serveOverHttp(sharedProject(sandbox).bare);
  const place = sandbox.folder('place');
  const cancel = new AbortController();
  void server.stall().then(() => cancel.abort());
  await expect(clone(server.url, place.path('a/b/c'), { signal: cancel.signal })).rejects.toMatchObject({
    name: 'AbortError',
  });
  server.stop();
  await expect(clone(server.url, place.root)).rejects.toMatchObject({ code: 'offline' });
  await expect(clone(place.path('nothing'), place.path('d'))).rejects.toMatchObject({ code: 'not_found' });
  expect(readdirSync(place.root)).toEqual([]);
});

test('a folder with content, a file and a relative path are refused', async () => {
  const { bare } = sharedProject(sandbox);
  const place = sandbox.folder('place').write({ 'notes.txt': 'mine' });
  for (const folder of [place.root, place.path('notes.txt'), place.path('notes.txt/below'), 'relative']) {
    await expect(clone(bare.root, folder)).rejects.toMatchObject({ code: 'invalid_argument' });
  }
  expect(readdirSync(place.root)).toEqual(['notes.txt']);
  expect(place.read('notes.txt')).toBe('mine');
});

test.each(['', '--upload-pack=touch ran', ' -u', 'ext::sh -c true', 'EXT::true', 'ext://x', 'fd::0', 'a\nb'])(
  '%j is not an address',
  (url) => expect(() => parseRemoteUrl(url)).toThrow('not the address of a repository'),
);

test.each(['https://ada:secret@bad host/x', 'hg::https://ada:secret@host/x'])(
  '%s is refused, since its password cannot be taken out',
  (url) => expect(() => parseRemoteUrl(url)).toThrow('not the address of a repository'),
);

test.each([
  ['https://ada:p%40ss@host/x', 'https://ada@host/x', 'p@ss'],
  ['https://ada:p@s s@host:8/@scope/x', 'https://ada@host:8/@scope/x', 'p@s s'],
  ['https://ada:a/b%@host/x', 'https://ada@host/x', 'a/b%'],
  ['https://ada:a/b@2#@host/x', 'https://ada@host/x', 'a/b@2#'],
  ['https://ada:a?b#c\\d@host', 'https://ada@host/', 'a?b#c\\d'],
  ['https://CORP\\ada:secret@host/x', 'https://CORP%5Cada@host/x', 'secret'],
  ['ftps://ada:secret@host/x', 'ftps://ada@host/x', 'secret'],
  ['ssh://ada:secret@host:22/~/x', 'ssh://ada@host:22/~/x', 'secret'],
  ['file://C:\\a@b\\x', 'file://C:\\a@b\\x', undefined],
  ['https://host:8/@scope/x', 'https://host:8/@scope/x', undefined],
  ['http://[::1]/@scope/x', 'http://[::1]/@scope/x', undefined],
  ['git@host:team/x.git', 'git@host:team/x.git', undefined],
])('%s reaches Git as %s', (typed, expected, secret) => {
  const { url, login } = parseRemoteUrl(typed);
  expect([url, login?.secret]).toEqual([expected, secret]);
});

test("init keeps a folder's files, follows the default branch, and refuses a repository", async () => {
  const folder = sandbox.folder('notes').write({ 'a.txt': 'mine' });
  folder.git('config', '--global', 'init.defaultBranch', 'trunk');
  await initRepository(folder.root);
  expect(folder.git('status', '--short', '--branch')).toBe('## No commits yet on trunk\n?? a.txt');
  await expect(initRepository(folder.root)).rejects.toThrow('is a repository already');
});
