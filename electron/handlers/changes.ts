import type { changesChannels } from '../../core/api/changes';
import type { Handlers } from './handler';

export const changesHandlers: Handlers<typeof changesChannels> = {};
