import { readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { gitmanager } from '../testing/command-line';
import { sandbox } from '../testing/isolate';
import { log, logFolder } from './log';

test('the log says where an error arose, and holds none of its words', () => {
  const error = new TypeError('key sk-secret\n    at secret (secret.ts:1:1)', { cause: 'secret' });
  log('It failed:', Object.assign(error, { code: 'EIO', output: 'secret' }));
  log('It threw:', 'secret');
  const text = readFileSync(join(logFolder(), 'gitmanager.log'), 'utf8');
  expect(text).toMatch(/^v1 \S+Z It failed: TypeError EIO log.test.ts:\d+:\d+/);
  expect(text).not.toContain('secret');
});

test('it rotates, and keeps one older file', () => {
  for (let count = 0; count < 200; count++) log('x'.repeat(10_000));
  expect(readdirSync(logFolder())).toEqual(['gitmanager.log', 'gitmanager.old.log']);
  expect(statSync(join(logFolder(), 'gitmanager.old.log')).size).toBeLessThan(600_000);
});

test('a command logs its fault, whatever folder it runs in', async () => {
  const home = sandbox.folder('unwritable');
  symlinkSync('nowhere', home.path('repositories'));
  const { stderr } = await gitmanager(sandbox.repository(), ['config', 'set', 'assistant.model', 'any'], {
    env: { GITMANAGER_HOME: home.root },
  });
  expect(stderr).not.toContain('electron-log');
  expect(readFileSync(home.path('logs/gitmanager.log'), 'utf8')).toContain('A command failed: Error ENOENT');
});
