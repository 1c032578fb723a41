import type { historyChannels } from '../../core/api/history';
import type { Handlers } from './handler';

export const historyHandlers: Handlers<typeof historyChannels> = {};
