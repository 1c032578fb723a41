import { shell } from 'electron';
import type { recoveryChannels } from '../../core/api/recovery';
import { requireUndamagedSettings } from '../../core/settings/settings';
import { openLog } from '../window/log';
import type { Handlers } from './handler';

export const recoveryHandlers: Handlers<typeof recoveryChannels> = {
  'recovery.keep': ({ name, draft }, { window }) => window.recovery.keep(name, draft),
  'recovery.restore': (_, { window }) => window.recovery.restore(),
  'recovery.checkSettings': (_, { window }) => requireUndamagedSettings(window.repository),
  async 'recovery.showLogs'() {
    const { logFolder } = await openLog();
    await shell.openPath(logFolder());
  },
};
