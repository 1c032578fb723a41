import type { refsChannels } from '../../core/api/refs';
import type { Handlers } from './handler';

export const refsHandlers: Handlers<typeof refsChannels> = {};
