import type { overviewChannels } from '../../core/api/overview';
import { readOverview } from '../../core/overview/overview';
import type { Handlers } from './handler';

export const overviewHandlers: Handlers<typeof overviewChannels> = {
  'overview.read': ({ rev }, { repository, signal }) => readOverview(repository, { rev, signal }),
  'overview.start': ({ rev }, { repository, signal }) => readOverview(repository, { rev, signal, waitMs: 0 }),
};
