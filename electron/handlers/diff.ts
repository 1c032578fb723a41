import type { diffChannels } from '../../core/api/diff';
import type { Handlers } from './handler';

export const diffHandlers: Handlers<typeof diffChannels> = {};
