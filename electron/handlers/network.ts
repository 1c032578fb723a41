import type { networkChannels } from '../../core/api/network';
import type { Handlers } from './handler';

export const networkHandlers: Handlers<typeof networkChannels> = {};
