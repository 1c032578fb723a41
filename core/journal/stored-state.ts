import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { indexFlags } from '../git/commands/index-state';
import { workPathSchema } from '../git/files/work-paths';
import { objectIdSchema } from '../schemas/git';

/** JSON has no maps, and an object cannot hold a file named `__proto__`. */
function mapOf<Key extends z.ZodType<string>, Value extends z.ZodType>(key: Key, value: Value) {
  return z
    .array(z.tuple([key, value]))
    .transform((entries) => new Map(entries as [string, z.output<Value>][]));
}

/** The settings that an entry may put back. */
export const restorableKey = /^(?:(?:branch|remote)\.[^\0\n]+|user\.(?:name|email))$/;

const refName = z.string().regex(/^refs\/(?:heads|tags|remotes)\/(?!.*\.\.)[^\0- \\]+$/);
const treeEntry = z.string().regex(/^\d{6} [0-9a-f]{40,64}$/);
const stages = z.array(z.string().regex(/^\d{6} [0-9a-f]{40,64} [0-3]$/));
const flag = z.enum(indexFlags);
const configKey = z.string().regex(restorableKey);
const fileMode = z.int().min(0).max(0o777);
const folderModes = mapOf(workPathSchema, z.int().min(0).max(0o7777));
const paths = z.array(workPathSchema);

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
    mode: fileMode,
    size: z.int(),
    // Where the disk ignores letter case, and has this file under another.
    spelling: workPathSchema.optional(),
  }),
  // Whatever Git writes for this entry, through its filters. `mode` says who may read and write it.
  z.object({ kind: z.literal('checkout'), entry: treeEntry, mode: fileMode.optional() }),
  // Release 0.1.0 did not keep a large file. Its entries still say which.
  z.object({ kind: z.literal('too-large'), size: z.int() }),
]);
export type FileState = z.infer<typeof fileSchema>;
export type Files = Map<string, FileState>;
/** A file that is known by its bytes. */
export type RawFile = Extract<FileState, { id: string }>;
export const filesSchema = mapOf(workPathSchema, fileSchema);
export const absent: FileState = { kind: 'absent' };

/** A path that holds no file has not changed, whatever became of the folders around it. */
export function isSameFile(one: FileState | undefined, other: FileState | undefined): boolean {
  return (one?.kind === 'absent' && other?.kind === 'absent') || isDeepStrictEqual(one, other);
}

export function emptyFoldersIn(files: Files): string[] {
  return [...new Set(files.values().flatMap((file) => (file.kind === 'absent' && file.emptyFolders) || []))];
}

export function rawFiles(files: Files): [string, RawFile][] {
  return [...files].filter((pair): pair is [string, RawFile] => 'id' in pair[1]);
}

/** Some part of a repository's state. What it leaves out is left alone. `null` means that there is none. */
const partialStateSchema = z.object({
  head: headSchema.optional(),
  refs: mapOf(refName, objectIdSchema.nullable()),
  symbolic: mapOf(refName, refName.nullable()),
  /** All the values of each setting in the repository's own configuration. */
  config: mapOf(configKey, z.array(z.string())),
  stashes: z.array(stashSchema).optional(),
  merge: mergeSchema.nullable().optional(),
  index: mapOf(workPathSchema, stages),
  flags: mapOf(workPathSchema, flag.nullable()),
  files: filesSchema,
  folders: folderModes,
});
export type PartialState = z.infer<typeof partialStateSchema>;

export function emptyState(): PartialState {
  return {
    ...{ refs: new Map(), symbolic: new Map(), config: new Map() },
    ...{ index: new Map(), flags: new Map(), files: new Map(), folders: new Map() },
  };
}

/** Whether going to this state changes HEAD, the index or files, rather than only what all working trees share. */
export function changesWorktree({ head, merge, index, flags, files }: PartialState): boolean {
  return head !== undefined || merge !== undefined || index.size + flags.size + files.size > 0;
}

export function changesNothing(state: PartialState): boolean {
  return (
    !changesWorktree(state) &&
    !state.stashes &&
    state.refs.size + state.symbolic.size + state.config.size === 0
  );
}

/** What a transaction said that it would do. By this its own changes are told from those of a second writer. */
const declaredChangesSchema = z.object({
  /** The Git commands that it runs, such as `merge`, one for each run of that command. */
  commands: z.array(z.string()),
  /** Where refs will point, as far as that is known. */
  refs: mapOf(refName, objectIdSchema.nullable()),
  head: headSchema.optional(),
  /** The first line of each commit that `git commit` will be asked to make. */
  subjects: z.array(z.string()),
  /** The stashes that it drops or adds. */
  stashes: z.array(objectIdSchema),
  /** Where refs, and a detached `HEAD`, were when a person went on with its pause. What led there is part of it. */
  resumedAt: mapOf(z.string(), objectIdSchema),
  /** The paths whose staged content it replaces. */
  staged: paths,
  /** The sections of the configuration that it changes, such as `remote.origin`, or single keys. */
  config: z.array(z.string()),
});
export type DeclaredChanges = z.infer<typeof declaredChangesSchema>;

/** What is written before anything runs. After a crash it is all there is. */
export const snapshotSchema = partialStateSchema
  .pick({ refs: true, symbolic: true, config: true, files: true, folders: true })
  .extend({
    head: headSchema,
    stashes: z.array(stashSchema),
    merge: mergeSchema.nullable(),
    staged: mapOf(workPathSchema, z.object({ committed: treeEntry.nullable(), stages })),
    unstaged: paths,
    flags: mapOf(workPathSchema, flag),
    /** Uncommitted files that are not in the way, and were saved in case Git or a hook touches them all the same. */
    unrelatedFiles: filesSchema,
    /** Those of `files` that changed while a hook could run. A person's save looks just the same. */
    changedByHooks: paths,
    /** Those of `files` in which a person's newer edit was found, and kept. */
    editedByOthers: paths,
    /**
     * Uncommitted work that is taken off the working tree for the run, untracked files in its way, and the part
     * of the work that the operation itself does not write.
     */
    setAside: z.object({ work: paths, untracked: paths, notWritten: paths }).nullable(),
    declared: declaredChangesSchema,
  });
export type Snapshot = z.infer<typeof snapshotSchema>;

/**
 * What an ended transaction changed. A file that `after` lacks may hold someone's newer work, so undo names it
 * first. `kept` has the files that can be taken out one by one, changed or not.
 */
export const changeSchema = z.object({
  before: partialStateSchema,
  after: partialStateSchema,
  kept: filesSchema,
});
export type Change = z.infer<typeof changeSchema>;
