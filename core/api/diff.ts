import { z } from 'zod';
import { type DiffOutline, diffSubjectSchema, type FileDiff, fileDiffRequestSchema } from '../schemas/diff';
import { type DiffMatches, diffSearchSchema } from '../schemas/diff-search';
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
  'diff.search': channel('read', diffSearchSchema, workingAreas).returns<DiffMatches>(),
  'diff.file': channel('read', fileDiffRequestSchema, workingAreas).returns<FileDiff>(),
};
