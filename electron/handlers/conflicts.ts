import type { conflictsChannels } from '../../core/api/conflicts';
import type { Handlers } from './handler';

export const conflictsHandlers: Handlers<typeof conflictsChannels> = {};
