import { shell } from 'electron';
import type { recoveryChannels } from '../../core/api/recovery';
import { requireUndamagedSettings } from '../../core/settings/settings';
import { keepDraft, readDrafts } from '../../core/settings/window-drafts';
import { openLog } from '../window/log';
import type { Handlers } from './handler';

export const recoveryHandlers: Handlers<typeof recoveryChannels> = {
  'recovery.keep'({ name, draft }, call) {
    if (name === 'view') call.window.recovery.view = draft;
    else keepDraft(call.repository, name, draft);
  },
  'recovery.restore': (_, { window: { recovery, repository } }) => ({
    afterCrash: recovery.takeCrash(),
    drafts: { ...(repository && readDrafts(repository)), ...(recovery.view && { view: recovery.view }) },
  }),
  'recovery.checkSettings': (_, { window }) => requireUndamagedSettings(window.repository),
  async 'recovery.showLogs'() {
    const { logFolder } = await openLog();
    await shell.openPath(logFolder());
  },
};
