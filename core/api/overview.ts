import { z } from 'zod';
import type { Overview } from '../schemas/overview';
import { channel } from './channel';

const source = z.object({ rev: z.string().optional() });

export const overviewChannels = {
  'overview.read': channel('read', source, ['files', 'index', 'refs']).returns<Overview>(),
  /** What is known without waiting for the code graph or the history. */
  'overview.start': channel('read', source).returns<Overview>(),
};
