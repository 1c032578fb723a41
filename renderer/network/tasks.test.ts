// @vitest-environment happy-dom
import '../../testing/page/bridge';
import { expect, test } from 'vitest';
import { sandbox } from '../../testing/isolate';
import { draw } from '../../testing/page/draw';
import { runTask } from './tasks';

test('a push of another branch waits its turn, and the same push is not made twice', async () => {
  await draw(sandbox.repository());
  const pushed: string[] = [];
  const push = (branch: string) => runTask('Pushing', { branch }, async () => void pushed.push(branch));

  await Promise.all([push('main'), push('topic'), push('main')]);
  expect(pushed).toEqual(['main', 'topic']);
  await push('main');
  expect(pushed).toEqual(['main', 'topic', 'main']);
});
