import { z } from 'zod';
import { type FileConflict, resolutionSchema, type Stop } from '../schemas/conflict';
import { channel } from './channel';

const path = z.string().min(1);

export const conflictsChannels = {
  'conflicts.stop': channel(z.void(), ['index', 'refs']).returns<Stop | null>(),
  'conflicts.read': channel(z.object({ path }), ['files', 'index']).returns<FileConflict>(),
  'conflicts.image': channel(z.object({ path, side: z.enum(['ours', 'theirs']) }), [
    'index',
  ]).returns<Uint8Array | null>(),
  'conflicts.resolve': channel(
    z.object({ path, version: z.string(), resolution: resolutionSchema }),
  ).returns(),
  'conflicts.proceed': channel(z.enum(['continue', 'skip', 'abort'])).returns(),
};
