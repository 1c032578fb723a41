import { z } from 'zod';
import type { Permalink } from '../schemas/citation';
import { channel } from './channel';

export const citationsChannels = {
  'citation.permalinks': channel('read', z.array(z.string())).returns<Record<string, Permalink>>(),
  /** Asks where to save it. `false` if the person cancels. */
  'citation.saveAnswer': channel(
    'app',
    z.object({ markdown: z.string(), name: z.enum(['answer.md', 'review.md']).default('answer.md') }),
  ).returns<boolean>(),
};
