import { z } from 'zod';
import {
  type ChangedFile,
  type CommitDetails,
  type Comparison,
  changeKindSchema,
  comparisonSchema,
  objectIdSchema,
} from './git';
import type { Encoding } from './reading';

/** In place of a merge's parent: what Git makes of all its parents by itself. The diff is then what a person did. */
export const automaticMerge = -1;

/** What the Diff pane is asked to show. `parent` counts from 0. */
export const diffSubjectSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('commit'), id: objectIdSchema, parent: z.int().min(automaticMerge) }),
  z.object({ kind: z.literal('compare'), from: objectIdSchema.nullable(), to: objectIdSchema }),
  z.object({ kind: z.literal('working'), staged: z.boolean() }),
  z.object({ kind: z.literal('stash'), id: objectIdSchema }),
]);
export type DiffSubject = z.infer<typeof diffSubjectSchema>;

export interface DiffSection {
  /** A stash has up to three sections. Anything else has one, with no name. */
  name: 'staged' | 'unstaged' | 'untracked' | null;
  comparison: Comparison;
  files: ChangedFile[];
}

export interface DiffOutline {
  commit: CommitDetails | null;
  sections: DiffSection[];
  /** Files that were left out of a very long list. */
  heldBack: number;
  /** A shallow clone ends at the commit, so what it changed is not known and there are no sections. */
  isHistoryCut?: true;
}

const modeSchema = z.string().nullable();

export const fileDiffRequestSchema = z.object({
  comparison: comparisonSchema,
  file: z.object({
    path: z.string().min(1),
    oldPath: z.string().min(1),
    status: changeKindSchema,
    oldMode: modeSchema,
    newMode: modeSchema,
    oldId: objectIdSchema.nullable(),
    newId: objectIdSchema.nullable(),
  }),
  ignoreWhitespace: z.boolean(),
  /** Returns the diff even if it is so large that it would be held back. */
  anyway: z.boolean(),
});
export type FileDiffRequest = z.infer<typeof fileDiffRequestSchema>;

/** Neighbouring lines of one kind, each with its line end. */
export interface LineRun {
  kind: 'context' | 'removed' | 'added';
  /** The number that its first line has, or would have, on each side. */
  oldStart: number;
  newStart: number;
  lines: string[];
}

/** `null` where that side has no such file. */
export interface Sides<T> {
  before: T | null;
  after: T | null;
}

export interface SideEncoding {
  encoding: Encoding;
  hasMark: boolean;
  unsure: boolean;
}

export interface TextDiff {
  kind: 'text';
  runs: LineRun[];
  /** The runs hold every line. Those of a very large file hold only the lines around each change. */
  isWhole: boolean;
  /** Of Git's patch. `null` when the lines cannot be staged one by one. */
  version: string | null;
  encodings: Sides<SideEncoding>;
  /** The diff goes on beyond `runs`. */
  truncated: boolean;
}

interface BinarySide {
  size: number;
  /** The bytes of an image. */
  picture?: Uint8Array;
}

export type FileDiff =
  | TextDiff
  | { kind: 'held'; reason: 'bytes' | 'lines' | 'lineLength'; amount: number }
  | ({ kind: 'binary' } & Sides<BinarySide>)
  | ({ kind: 'lfs' } & Sides<{ id: string; size: number }>)
  | ({ kind: 'link' } & Sides<string>)
  | ({ kind: 'submodule'; isDirty: boolean } & Sides<string>);

export const contextLines = 3;

/** The text of one side, as far as the runs hold it. */
export function sideText(runs: readonly LineRun[], side: keyof Sides<unknown>): string {
  const other = side === 'before' ? 'added' : 'removed';
  return runs.map(({ kind, lines }) => (kind === other ? '' : lines.join(''))).join('');
}

/** Identifies a file's change. A file stays marked as viewed only while this is the same. */
export function changeFingerprint({ oldMode, oldId, newMode, newId }: ChangedFile): string {
  return [oldMode, oldId, newMode, newId].join(' ');
}

export const viewedMarkSchema = z.object({ path: z.string(), fingerprint: z.string() });
export type ViewedMark = z.infer<typeof viewedMarkSchema>;

export function withMark(marks: readonly ViewedMark[], mark: ViewedMark, viewed: boolean): ViewedMark[] {
  return [...marks.filter(({ path }) => path !== mark.path), ...(viewed ? [mark] : [])];
}
