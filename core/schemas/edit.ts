import { z } from 'zod';
import { type Message, messageSchema } from './message';
import { type VerificationProgress, verificationReportSchema, verificationSetupSchema } from './verification';

/** How edits are approved: file by file, as a whole plan, or automatically. */
export const approvalModeSchema = z.enum(['file', 'plan', 'auto']);
export type ApprovalMode = z.infer<typeof approvalModeSchema>;

export const editSettings = {
  'edits.enabled': z.boolean().default(false),
  'edits.approval': approvalModeSchema.default('plan'),
  'edits.commitCheckpoints': z.boolean().default(false),
  'edits.repairRounds': z.int().min(0).max(10).default(2),
  'edits.timeLimitSeconds': z.int().min(1).max(86_400).default(600),
};

const path = z.string().min(1).max(4096);

/**
 * One change that a model asks for: a replacement, a new file, a deletion or a rename. All four have one
 * shape, because small models handle unions badly.
 */
const requestedEditSchema = z.object({
  path,
  oldString: z.string().nullish().describe('Lines to replace, unique in the file. Empty creates it'),
  newString: z.string().nullish(),
  expectedReplacements: z.int().min(1).nullish(),
  delete: z.boolean().nullish(),
  renameTo: path.nullish(),
  reason: z.string().max(2000).nullish(),
});
export type RequestedEdit = z.infer<typeof requestedEditSchema>;

export const editRequestSchema = z.object({
  summary: z.string().trim().min(1).max(2000),
  edits: z.array(requestedEditSchema).min(1).max(1000),
});
export type EditRequest = z.infer<typeof editRequestSchema>;

/**
 * One file of an edit, with its new bytes. No old or new path belongs to two files, so any file can be left
 * out.
 */
const editedFileSchema = z.object({
  path,
  /** The original file's path and hash, or `null` for a new file. */
  before: z.object({ path, sha256: z.string() }).nullable(),
  /** The file whose mode it takes. It is set for a move that cannot be recorded as a rename. */
  modeOf: path.optional(),
  /** The new bytes in Base64, or `null` to delete the file. */
  content: z.base64().nullable(),
  reason: z.string(),
  /** An anchor matched only when indentation and line ends were ignored. */
  loose: z.boolean(),
});
export type EditedFile = z.infer<typeof editedFileSchema>;

/** A group of an edit's files that are checked and applied together, named after their module. */
const batchSchema = z.object({ name: z.string(), paths: z.array(z.string()) });
export type Batch = z.infer<typeof batchSchema>;

/** An edit with its anchors resolved to bytes, as it is stored in the plan queue. */
export const editOperationSchema = editRequestSchema.extend({
  kind: z.literal('edit'),
  files: z.array(editedFileSchema).min(1),
  batches: z.array(batchSchema).min(1),
  commit: z.boolean(),
});
export type EditOperation = z.infer<typeof editOperationSchema>;

export const editFlagSchema = z.enum(['test', 'checks', 'loose-anchor', 'unsure-encoding']);
export type EditFlag = z.infer<typeof editFlagSchema>;

const fileCardSchema = z.object({
  path: z.string(),
  /** This differs from `path` only for a rename. */
  oldPath: z.string(),
  change: z.enum(['create', 'modify', 'delete', 'rename']),
  /** The reason that the proposer gave. */
  reason: z.string(),
  /**
   * The unified diff's hunks, each starting with its `@@` line. It is empty for a pure rename and for a
   * binary file.
   */
  patch: z.string(),
  additions: z.int(),
  deletions: z.int(),
  /** The hash of the bytes that will be written. */
  sha256: z.string().nullable(),
  flags: z.array(editFlagSchema),
});
export type FileCard = z.infer<typeof fileCardSchema>;

/**
 * What the user is shown to approve an edit, in addition to the plan's card. The app computes everything in
 * it except the reasons.
 */
export const editCardSchema = z.object({
  /** A hash of the plan's version, the check commands and `commit`. */
  version: z.string(),
  /** The approval mode for this plan. It can be `auto` only if the assistant has just proposed the plan. */
  approval: approvalModeSchema,
  files: z.array(fileCardSchema),
  /** The other source files and the test files that depend on the changes, according to the graph. */
  affected: z.object({ modules: z.array(z.string()), tests: z.array(z.string()) }),
  batches: z.array(batchSchema),
  /** The feature branch that will be created first, if any. */
  branch: z.string().nullable(),
  /** Whether each checkpoint is committed, unless the approval says otherwise. */
  commit: z.boolean(),
  setup: verificationSetupSchema,
  notes: z.array(messageSchema),
});
export type EditCard = z.infer<typeof editCardSchema>;

/**
 * A batch with the result of its checks. A batch that could not pass by itself has been merged into the next.
 */
const checkedBatchSchema = batchSchema.extend({ report: verificationReportSchema });
export type CheckedBatch = z.infer<typeof checkedBatchSchema>;

/** What happened when an edit was approved and checked. */
export const editRunSchema = z.object({
  /** The outcome of the whole edit, which is that of its last batch. */
  outcome: verificationReportSchema.shape.outcome,
  batches: z.array(checkedBatchSchema),
  /** Files of the card that were not approved. */
  declined: z.array(z.string()),
  committed: z.boolean(),
  automatic: z.boolean(),
});
export type EditRun = z.infer<typeof editRunSchema>;

/**
 * The state of the files after `number` batches of an edit. Number 0 is the state before the edit, and has no
 * name.
 */
export interface EditCheckpoint {
  number: number;
  name: string;
  /** Whether a later batch is still applied, so that there is something to revert. */
  canGoBack: boolean;
}

/** An edit's card, together with the result of its checks and its checkpoints. */
export interface Edit extends EditCard {
  /** This is `null` until the checks have finished. */
  run: EditRun | null;
  /** This is empty unless the edit is applied. */
  checkpoints: EditCheckpoint[];
}

export interface EditProgress extends VerificationProgress {
  stage: 'checking' | 'applying';
  /** The current batch, counted from 1. */
  batch: number;
  batchCount: number;
}

/** What going back to a checkpoint would change. */
export interface CheckpointPreview {
  summary: Message;
  /** The files that will be restored. */
  files: string[];
  /** The restored files in which the user's later changes are kept. */
  merged: string[];
  /**
   * The restored files whose later changes overlap the edit and will be overwritten. The journal keeps a
   * copy.
   */
  overwrites: string[];
  notes: Message[];
  version: string;
}

/** What a tool reports to a model about an edit. */
export const editReportSchema = z.object({
  files: z.array(fileCardSchema.pick({ path: true, change: true, flags: true })),
  verification: editRunSchema.shape.outcome.nullable(),
  declined: z.array(z.string()),
  repairRounds: z.int(),
  log: z.string().nullable().describe('Of the checks that failed, masked. null while sharing is off'),
});
export type EditReport = z.infer<typeof editReportSchema>;
