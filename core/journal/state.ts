import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { indexFlags } from '../git/index-state';
import { workPathSchema } from '../git/work-paths';
import { objectIdSchema } from '../schemas/git';

/** JSON has no maps, and an object cannot hold a file named `__proto__`. */
function mapOf<Key extends z.ZodType<string>, Value extends z.ZodType>(key: Key, value: Value) {
  return z
    .array(z.tuple([key, value]))
    .transform((entries) => new Map(entries as [string, z.output<Value>][]));
}

export const trackingKey = /^branch\.[^\0\n]+\.(?:remote|merge|rebase|pushremote|description)$/;

const refName = z.string().regex(/^refs\/(?:heads|tags)\/(?!.*\.\.)[^\0- \\]+$/);
const treeEntry = z.string().regex(/^\d{6} [0-9a-f]{40,64}$/);
const stages = z.array(z.string().regex(/^\d{6} [0-9a-f]{40,64} [0-3]$/));
const flag = z.enum(indexFlags);
const configKey = z.string().regex(trackingKey);

const headSchema = z.object({ ref: refName.nullable(), commit: objectIdSchema.nullable() });
export type Head = z.infer<typeof headSchema>;

const stashSchema = z.object({
  id: objectIdSchema,
  message: z.string(),
  date: z.string().regex(/^[\d +-]*$/),
});
export type Stash = z.infer<typeof stashSchema>;

const mergeSchema = z.object({ heads: z.array(objectIdSchema), message: z.string() });
export type UnfinishedMerge = z.infer<typeof mergeSchema>;

const fileSchema = z.discriminatedUnion('kind', [
  // `emptyFolders` are those that a file here would fill or replace.
  z.object({ kind: z.literal('absent'), emptyFolders: z.array(workPathSchema).optional() }),
  // `id` is the blob id of the raw bytes, so a file that a commit holds exactly needs no copy.
  z.object({
    kind: z.enum(['file', 'link']),
    id: objectIdSchema,
    mode: z.int().min(0).max(0o777),
    size: z.int(),
  }),
  // Whatever Git writes for this entry, through its filters.
  z.object({ kind: z.literal('checkout'), entry: treeEntry }),
  z.object({ kind: z.literal('too-large'), size: z.int() }),
]);
export type FileState = z.infer<typeof fileSchema>;
export type Files = Map<string, FileState>;
export const absent: FileState = { kind: 'absent' };

/** A path that holds no file has not changed, whatever became of the folders around it. */
export function isSameFile(one: FileState | undefined, other: FileState | undefined): boolean {
  return (one?.kind === 'absent' && other?.kind === 'absent') || isDeepStrictEqual(one, other);
}

export function emptyFoldersIn(files: Files): string[] {
  return [...new Set(files.values().flatMap((file) => (file.kind === 'absent' && file.emptyFolders) || []))];
}

/** Some part of a repository's state. What it leaves out is left alone. `null` means that there is none. */
const stateSchema = z.object({
  head: headSchema.optional(),
  refs: mapOf(refName, objectIdSchema.nullable()),
  tracking: mapOf(configKey, z.string().nullable()),
  stashes: z.array(stashSchema).optional(),
  merge: mergeSchema.nullable().optional(),
  index: mapOf(workPathSchema, stages),
  flags: mapOf(workPathSchema, flag.nullable()),
  files: mapOf(workPathSchema, fileSchema),
});
export type State = z.infer<typeof stateSchema>;

export function emptyState(): State {
  return { refs: new Map(), tracking: new Map(), index: new Map(), flags: new Map(), files: new Map() };
}

/** What is written before anything runs. After a crash it is all there is. */
export const snapshotSchema = z.object({
  head: headSchema,
  refs: mapOf(refName, objectIdSchema.nullable()),
  /** Whether a ref that is not in `refs` did not exist, rather than being none of this run's business. */
  allRefs: z.boolean(),
  tracking: mapOf(configKey, z.string()),
  stashes: z.array(stashSchema).nullable(),
  merge: mergeSchema.nullable(),
  staged: mapOf(workPathSchema, z.object({ committed: treeEntry.nullable(), stages })),
  unstaged: z.array(workPathSchema),
  flags: mapOf(workPathSchema, flag),
  files: mapOf(workPathSchema, fileSchema),
  /** Staged blobs and stashes that its pack holds. */
  packed: z.array(objectIdSchema),
  /** Uncommitted work that is taken off the working tree for the run, and untracked files in its way. */
  setAside: z.object({ work: z.array(workPathSchema), untracked: z.array(workPathSchema) }).nullable(),
});
export type Snapshot = z.infer<typeof snapshotSchema>;

/** What a finished run changed. `kept` has every file of its snapshot, changed or not. */
export const changeSchema = z.object({
  before: stateSchema,
  after: stateSchema,
  kept: mapOf(workPathSchema, fileSchema),
});
export type Change = z.infer<typeof changeSchema>;
