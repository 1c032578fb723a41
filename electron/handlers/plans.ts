import type { plansChannels } from '../../core/api/plans';
import type { Handlers } from './handler';

export const plansHandlers: Handlers<typeof plansChannels> = {};
