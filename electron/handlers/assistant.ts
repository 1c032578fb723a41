import type { assistantChannels } from '../../core/api/assistant';
import type { Handlers } from './handler';

export const assistantHandlers: Handlers<typeof assistantChannels> = {};
