import { z } from 'zod';
import {
  type Bisection,
  type BisectProgress,
  type BisectResult,
  bisectRunSchema,
  verdictSchema,
} from '../schemas/bisect';
import { channel } from './channel';

export const bisectChannels = {
  'bisect.state': channel('read', z.void(), ['refs']).returns<Bisection | null>(),
  /** It starts a bisection if none is under way. */
  'bisect.mark': channel(
    'write',
    z.array(z.object({ verdict: verdictSchema, rev: z.string().min(1) })).min(1),
  ).returns<Bisection>(),
  'bisect.back': channel('write', z.void()).returns<Bisection>(),
  'bisect.end': channel('write', z.void()).returns<{ keptStashes: number }>(),
  /** Runs a command that the person typed, in a scratch copy. */
  'bisect.run': channel('approve', bisectRunSchema).returns<BisectResult, BisectProgress>(),
};
