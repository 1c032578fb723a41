import { z } from 'zod';
import { type Message, messageSchema } from './message';
import { type VerificationProgress, verificationReportSchema, verificationSetupSchema } from './verification';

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

/** One shape for all four kinds of change, since small models lose their way in a union. */
export const requestedEditSchema = z.object({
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

/** No path, old or new, belongs to two of these, so any of them can be left out. */
const editedFileSchema = z.object({
  path,
  /** The file that it starts from, with the hash of its bytes. `null` for a new file. */
  before: z.object({ path, sha256: z.string() }).nullable(),
  /** The file that gives it its mode, where it was moved from a name that is used again, or onto one. */
  modeOf: path.optional(),
  /** Its new bytes in Base64. `null` deletes it. */
  content: z.base64().nullable(),
  reason: z.string(),
  /** An anchor matched only when indentation and line ends were ignored. */
  loose: z.boolean(),
});
export type EditedFile = z.infer<typeof editedFileSchema>;

/** Paths that are applied together, named for their module. */
const batchSchema = z.object({ name: z.string(), paths: z.array(z.string()) });
export type Batch = z.infer<typeof batchSchema>;

/** An edit with its anchors resolved, as the queue keeps it. */
export const editOperationSchema = editRequestSchema.extend({
  kind: z.literal('edit'),
  files: z.array(editedFileSchema).min(1),
  batches: z.array(batchSchema).min(1),
  commit: z.boolean(),
});
export type EditOperation = z.infer<typeof editOperationSchema>;

export const editFlagSchema = z.enum(['test', 'checks', 'loose-anchor', 'unsure-encoding']);
export type EditFlag = z.infer<typeof editFlagSchema>;

export const fileCardSchema = z.object({
  path: z.string(),
  /** Differs from `path` only for a rename. */
  oldPath: z.string(),
  change: z.enum(['create', 'modify', 'delete', 'rename']),
  /** The proposer's own words. */
  reason: z.string(),
  /** Unified hunks, each from its `@@` line. Empty for a plain rename, and for a binary file. */
  patch: z.string(),
  additions: z.int(),
  deletions: z.int(),
  /** Of the bytes that will be written. */
  sha256: z.string().nullable(),
  flags: z.array(editFlagSchema),
});
export type FileCard = z.infer<typeof fileCardSchema>;

/** What a person approves, beside the plan's own card. The app computes all of it but the reasons. */
export const editCardSchema = z.object({
  /** Covers the plan's own version, the commands and `commit`. */
  version: z.string(),
  /** The mode that holds for this plan. Only one that the assistant has just proposed can be `auto`. */
  approval: approvalModeSchema,
  files: z.array(fileCardSchema),
  /** The other files, and the files of tests, that the graph says depend on what changes. */
  affected: z.object({ modules: z.array(z.string()), tests: z.array(z.string()) }),
  batches: z.array(batchSchema),
  /** The feature branch that is made first. */
  branch: z.string().nullable(),
  /** Whether each checkpoint is committed, unless the approval says otherwise. */
  commit: z.boolean(),
  setup: verificationSetupSchema,
  notes: z.array(messageSchema),
});
export type EditCard = z.infer<typeof editCardSchema>;

/** A batch that could not pass alone is part of the next one here. */
const checkedBatchSchema = batchSchema.extend({ report: verificationReportSchema });
export type CheckedBatch = z.infer<typeof checkedBatchSchema>;

export const editRunSchema = z.object({
  /** That of the whole edit, which is that of the last batch. */
  outcome: verificationReportSchema.shape.outcome,
  batches: z.array(checkedBatchSchema),
  /** Files of the card that were not approved. */
  declined: z.array(z.string()),
  committed: z.boolean(),
  automatic: z.boolean(),
});
export type EditRun = z.infer<typeof editRunSchema>;

/** The state after `number` batches. Number 0 is the one before the edit, and has no name. */
export interface EditCheckpoint {
  number: number;
  name: string;
  /** Whether some later batch still stands, so that there is something to take back. */
  canGoBack: boolean;
}

export interface Edit extends EditCard {
  /** `null` until its checks have ended. */
  run: EditRun | null;
  /** Empty unless it stands applied. */
  checkpoints: EditCheckpoint[];
}

export interface EditProgress extends VerificationProgress {
  stage: 'checking' | 'applying';
  /** Counts from 1. */
  batch: number;
  batchCount: number;
}

export interface CheckpointPreview {
  summary: Message;
  /** Files that go back. */
  files: string[];
  /** Those among them whose later changes are kept. */
  merged: string[];
  /** Those whose later changes touch the edit's own lines, and are overwritten. The journal keeps them. */
  overwrites: string[];
  notes: Message[];
  version: string;
}

/** What a model is told of an edit. */
export const editReportSchema = z.object({
  files: z.array(fileCardSchema.pick({ path: true, change: true, flags: true })),
  verification: editRunSchema.shape.outcome.nullable(),
  declined: z.array(z.string()),
  repairRounds: z.int(),
  log: z.string().nullable().describe('Of the checks that failed, masked. null while sharing is off'),
});
export type EditReport = z.infer<typeof editReportSchema>;
