import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from '../../testing/isolate';
import { pretendPlatform } from '../../testing/platform';
import { homeFolder } from './home';

test.each<[NodeJS.Platform, string]>([
  ['win32', 'AppData/Roaming/GitManager'],
  ['darwin', 'Library/Application Support/GitManager'],
  ['linux', '.config/gitmanager'],
])('on %s the settings are in %s, never in a folder relative to the repository', (platform, folder) => {
  pretendPlatform(platform);
  Object.assign(process.env, { GITMANAGER_HOME: '', XDG_CONFIG_HOME: 'relative' });
  expect(homeFolder()).toBe(join(sandbox.home, folder));
});
