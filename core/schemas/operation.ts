import { z } from 'zod';
import { lineSelectionSchema } from './git';

const revision = z.string().min(1);
const mainline = z.int().positive().optional().describe('Which parent of a merge, from 1');
const paths = z.array(z.string().min(1)).min(1);
const branches = z.array(revision).min(1).optional();

export const rebaseStepSchema = z.object({
  commit: revision,
  action: z.enum(['pick', 'reword', 'edit', 'squash', 'fixup', 'drop']),
  message: z.string().optional().describe('For reword or squash: the whole new message'),
});
export type RebaseStep = z.infer<typeof rebaseStepSchema>;

export const operationSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('reset'), target: revision, mode: z.enum(['soft', 'mixed', 'hard']) }),
  z.object({
    kind: z.literal('rebase'),
    onto: revision.nullable().describe('null: from the root commit'),
    steps: z
      .array(rebaseStepSchema)
      .optional()
      .describe('Oldest first. An omitted commit is picked in place'),
    autosquash: z.boolean().optional(),
    updateRefs: z.boolean().optional().describe('Move stacked branches; default rebase.updateRefs, or true'),
  }),
  z.object({ kind: z.literal('revert'), commits: z.array(revision).min(1), mainline }),
  z.object({ kind: z.literal('cherry-pick'), commits: z.array(revision).min(1), mainline }),
  z.object({ kind: z.literal('merge'), source: revision }),
  z.object({
    kind: z.literal('sync'),
    strategy: z.enum(['rebase', 'merge', 'ff-only']).optional(),
    push: z.boolean().optional(),
  }),
  z.object({
    kind: z.literal('push'),
    remote: z.string().optional(),
    to: z.string().min(1).optional().describe('Branch on the remote'),
    force: z.boolean().optional(),
    branches,
  }),
  z.object({
    kind: z.literal('switch'),
    branch: revision,
    detach: z.boolean().optional(),
    changes: z.enum(['carry', 'stash']).optional().describe('Uncommitted work; default carry'),
  }),
  z.object({
    kind: z.literal('create-branch'),
    name: z.string().min(1),
    target: revision.optional(),
    switch: z.boolean().optional(),
  }),
  z.object({
    kind: z.literal('create-tag'),
    name: z.string().min(1),
    target: revision.optional(),
    message: z.string().optional(),
  }),
  z.object({
    kind: z.literal('stash'),
    message: z
      .string()
      .regex(/^[^\0\r\n]*$/, 'Give one line')
      .optional(),
    paths: paths.optional(),
    untracked: z.boolean().optional(),
  }),
  z.object({ kind: z.literal('delete-branch'), branch: revision.optional(), branches }),
  z.object({
    kind: z.literal('discard'),
    paths,
    keepStaged: z.boolean().optional().describe('Only what is not staged'),
    lines: lineSelectionSchema
      .optional()
      .meta({ description: 'Only these unstaged lines of the one path', forWindow: true }),
  }),
  z.object({ kind: z.literal('drop-stash'), stash: z.union([z.string().min(1), z.int().min(0)]) }),
  z.object({
    kind: z.literal('commit'),
    commits: z
      .array(
        z.object({
          message: z.string().min(1),
          paths: z.array(z.string()).optional(),
          hunks: z.array(z.string()).optional().describe('Hunk ids from get_diff'),
        }),
      )
      .min(1),
  }),
]);
/** A Git operation that can be proposed as a plan. Each kind is declared in core/plans/operations. */
export type Operation = z.infer<typeof operationSchema>;
