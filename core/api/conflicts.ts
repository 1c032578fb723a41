import { z } from 'zod';
import { type FileConflict, resolutionSchema, type Stop } from '../schemas/conflict';
import { channel } from './channel';

const path = z.string().min(1);

export const conflictsChannels = {
  'conflicts.stop': channel('read', z.void(), ['index', 'refs']).returns<Stop | null>(),
  'conflicts.read': channel('read', z.object({ path }), ['files', 'index']).returns<FileConflict>(),
  'conflicts.image': channel('read', z.object({ path, side: z.enum(['ours', 'theirs']) }), [
    'index',
  ]).returns<Uint8Array | null>(),
  'conflicts.resolve': channel(
    'write',
    z.object({ path, version: z.string(), resolution: resolutionSchema }),
  ).returns(),
  /** The editor's text as a model may see it. */
  'conflicts.share': channel('read', z.object({ path, text: z.string() })).returns<string>(),
  /** Refuses a model's proposal if it has placeholder lines in place of code. */
  'conflicts.checkProposal': channel(
    'read',
    z.object({ path, text: z.string(), proposed: z.string() }),
  ).returns(),
  'conflicts.proceed': channel('approve', z.enum(['continue', 'skip', 'abort'])).returns(),
};
