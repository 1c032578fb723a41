import { z } from 'zod';
import type { RetainedRule } from '../schemas/rules';
import { channel } from './channel';

export const rulesChannels = {
  'rules.held': channel('read', z.void(), ['files', 'refs', 'plans']).returns<RetainedRule[]>(),
  'rules.forget': channel('trust', z.object({ file: z.string(), rule: z.string() })).returns(),
};
