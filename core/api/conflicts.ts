import { z } from 'zod';
import { changedLinesSchema, type FileConflict, resolutionSchema, type Stop } from '../schemas/conflict';
import type { Commit } from '../schemas/git';
import { channel } from './channel';

const path = z.string().min(1);
const side = z.enum(['ours', 'theirs']);

export const conflictsChannels = {
  'conflicts.stop': channel('read', z.void(), ['index', 'refs']).returns<Stop | null>(),
  'conflicts.read': channel('read', z.object({ path }), ['files', 'index']).returns<FileConflict>(),
  'conflicts.image': channel('read', z.object({ path, side }), ['index']).returns<Uint8Array | null>(),
  'conflicts.resolve': channel(
    'write',
    z.object({ path, version: z.string(), resolution: resolutionSchema }),
  ).returns(),
  /** Resolves these files, and those in these folders, with one side's whole version. */
  'conflicts.takeSide': channel('write', z.object({ paths: z.array(path).min(1), side })).returns(),
  'conflicts.changedBy': channel('read', z.object({ path, side, lines: changedLinesSchema.optional() }), [
    'index',
    'refs',
  ]).returns<Commit | null>(),
  /** The editor's text as a model may see it. */
  'conflicts.share': channel('read', z.object({ path, text: z.string() })).returns<string>(),
  /** Refuses a model's proposal if it has placeholder lines in place of code. */
  'conflicts.checkProposal': channel(
    'read',
    z.object({ path, text: z.string(), proposed: z.string() }),
  ).returns(),
  'conflicts.proceed': channel('approve', z.enum(['continue', 'skip', 'abort'])).returns(),
};
