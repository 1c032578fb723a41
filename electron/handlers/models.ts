import type { modelsChannels } from '../../core/api/models';
import { hasOwnChoice, readChoice, writeChoice } from '../model/endpoint';
import { listModels, testConnection } from '../model/health';
import { AppWindow } from '../window/app-window';
import type { Handlers } from './handler';

export const modelsHandlers: Handlers<typeof modelsChannels> = {
  'models.choice': (_, { window: { repository } }) => ({
    choice: readChoice(repository),
    isOwn: repository !== null && hasOwnChoice(repository),
  }),
  'models.choose'({ change, isOwn }, call) {
    const owner = isOwn ? call.repository : null;
    writeChoice(owner, change && { ...readChoice(owner), ...change });
    for (const window of AppWindow.all) window.sendState();
  },
  'models.list': (_, { window }) => listModels(window.repository),
  'models.test': (_, { window, signal }) => testConnection(window.repository, signal),
};
