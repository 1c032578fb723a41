import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { sandbox } from '../../../testing/isolate';
import { needs } from '../../../testing/needs';
import { pretendPlatform } from '../../../testing/platform';
import { endProcessTree, startChild } from './child';

test('Windows has no process groups, so taskkill ends the tree; with none, the child alone is ended', async () => {
  needs('posix');
  const [first, second] = [spawn('sleep', ['60']), spawn('sleep', ['60'])];
  const bin = sandbox.folder('bin');
  bin.script('taskkill', `echo "$*" > "${bin.path('call')}"; kill "$2"`);
  process.env.PATH = bin.root;
  pretendPlatform('win32');
  endProcessTree(first);
  // It has run before Node can let go of the id.
  expect(bin.read('call')).toBe(`/pid ${first.pid} /t /f\n`);
  await once(first, 'exit');
  bin.write({ taskkill: null });
  endProcessTree(second);
  expect(await once(second, 'exit')).toEqual([null, 'SIGTERM']);
});

test('on Windows a read that was left gets time to end by itself, and taskkill only if it does not', async () => {
  needs('posix');
  const bin = sandbox.folder('bin');
  bin.script('taskkill', `echo called >> "${bin.path('calls')}"; kill "$2"`);
  bin.write({ calls: '' }).script('git', 'exec sleep "$1"');
  process.env.PATH = `${bin.root}:${process.env.PATH}`;
  pretendPlatform('win32');
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const options = { isRead: true, detached: false, keepsTerminal: false, lowPriority: false };
  const start = (seconds: string) =>
    startChild({ args: [seconds], cwd: bin.root, env: process.env }, options, () => {});
  const [quick, slow] = [start('0'), start('60')];
  quick.end();
  slow.end();
  expect([await quick.ended, bin.read('calls')]).toEqual([0, '']);
  vi.runAllTimers();
  expect([await slow.ended, bin.read('calls')]).toEqual(['SIGTERM', 'called\n']);
});
