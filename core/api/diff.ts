import { z } from 'zod';
import { type DiffOutline, diffSubjectSchema, type FileDiff, fileDiffRequestSchema } from '../schemas/diff';
import { comparisonSchema } from '../schemas/git';
import { channel } from './channel';

const workingAreas = ['files', 'index', 'refs', 'config'] as const;

export const diffChannels = {
  'diff.outline': channel(
    'read',
    z.object({ subject: diffSubjectSchema, everyFile: z.boolean() }),
    workingAreas,
  ).returns<DiffOutline>(),
  'diff.totals': channel('read', comparisonSchema, workingAreas).returns<{
    additions: number;
    deletions: number;
  }>(),
  'diff.file': channel('read', fileDiffRequestSchema, workingAreas).returns<FileDiff>(),
};
