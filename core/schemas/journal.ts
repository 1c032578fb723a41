import type { Commit } from './git';
import type { Message } from './message';

/**
 * A `plan` was approved on a card, and an `action` was done directly, such as staging. A `step` saves the files
 * that skipping or aborting overwrote. A `restore` took one file out of a snapshot.
 */
export const entryKinds = ['plan', 'action', 'step', 'undo', 'redo', 'go-back', 'restore'] as const;
type EntryKind = (typeof entryKinds)[number];

export interface RefMove {
  /** A full name, or `HEAD`, whose values are a branch's full name or, when detached, a commit id. */
  name: string;
  /** `null` where it does not exist. */
  from: string | null;
  to: string | null;
}

/** One write, as the journal shows it to a person. */
export interface JournalEntry {
  id: string;
  kind: EntryKind;
  summary: Message;
  state: 'running' | 'paused' | 'interrupted' | 'done' | 'failed' | 'undone';
  createdAt: string;
  plan: string | null;
  /** The entries that this one undid. */
  undoes: string[];
  /** Whether it can be undone now, from this working tree. */
  undoable: boolean;
  /** It only staged or unstaged, or undid that. */
  isStaging: boolean;
  /** The working tree that it ran in. */
  worktree: string;
  refs: RefMove[];
  /** How many files can be taken out of its snapshot. */
  fileCount: number;
}

export interface Journal {
  /** Newest first. */
  entries: JournalEntry[];
  /** The entries that a plain Undo and a plain Redo would undo. */
  nextUndo: string | null;
  nextRedo: string | null;
}

/** The entry that Undo or Redo would act on. Its summary is that of the change itself, and never of an undo. */
export type NextUndo = Pick<JournalEntry, 'id' | 'kind' | 'summary' | 'state' | 'createdAt' | 'undoable'>;
export type NextUndos = Record<'undo' | 'redo', NextUndo | null>;

export interface StagingChoice {
  /** Passes over the entries that only staged or unstaged. */
  skipsStaging?: boolean | undefined;
}

export interface JournalSpace {
  usedBytes: number;
  limitBytes: number;
  maxAgeDays: number;
}

/** `go-back` undoes the entry and every later one. Without an entry, `undo` and `redo` take the next. */
export interface UndoRequest extends StagingChoice {
  kind: 'undo' | 'redo' | 'go-back';
  entry?: string | undefined;
}

export interface UndoPreview {
  summary: Message;
  /** The summary of the change that is undone or redone. */
  subject: Message;
  entries: string[];
  refs: RefMove[];
  /** Files whose bytes or staged content will change. */
  files: string[];
  /** Those among them that hold newer work. It goes into the undo's own snapshot. */
  overwrites: string[];
  /** Commits made since, which the moved branches will no longer reach. */
  newerCommits: Commit[];
  /** Files that were too large to keep, and do not come back. */
  notKept: string[];
  warnings: Message[];
  /** Pass this with the undo, which is refused as stale if anything above has changed. */
  version: string;
}

export interface SnapshotFile {
  path: string;
  bytes: number;
  /** False if release 0.1.0 found it too large to keep. */
  kept: boolean;
}

/** A run whose process died. */
export interface InterruptedRun {
  entry: string;
  plan: string | null;
  summary: Message;
  createdAt: string;
}
