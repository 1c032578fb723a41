import { existsSync, readlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../../../testing/isolate';
import { pretendPlatform } from '../../../testing/platform';
import { makeLink } from './scratch-paths';

test('on Windows a link to a folder is a junction, whose target has to be absolute', async () => {
  const copy = sandbox.folder('copy').write({ 'packages/a/index.js': '' });
  pretendPlatform('win32');
  await makeLink('packages/a', copy.path('a'), copy.path('packages/a'));
  expect(readlinkSync(copy.path('a'))).toBe(copy.path('packages/a'));
  await makeLink('packages/a/index.js', copy.path('b'), copy.path('packages/a/index.js'));
  expect([readlinkSync(copy.path('b')), existsSync(copy.path('b'))]).toEqual(['packages/a/index.js', true]);
});
