import { z } from 'zod';
import type { GitOperation } from './git';

export type SideName = 'ours' | 'theirs';

/** One side of a conflict, as a person knows it. */
export interface Side {
  /** The name of a branch at that commit, if there is one. */
  branch: string | null;
  /** `null` for uncommitted work coming back from a stash or a plan. */
  commit: { id: string; subject: string } | null;
}

/** Where Git has stopped, whoever began the operation. */
export interface Stop {
  /** `null` when files conflict with no operation under way, as after applying a stash. */
  operation: GitOperation | null;
  /** A rebase that stopped at `edit` or `break`, on purpose. */
  isPause: boolean;
  progress: { step: number; total: number } | null;
  /** The branch or short id that a rebase goes onto. `null` for one from the root, and for any other operation. */
  onto: string | null;
  ours: Side;
  theirs: Side;
  conflicts: string[];
  /** Files that were marked resolved, yet still hold conflict markers. */
  withMarkers: string[];
}

export interface Rename {
  side: SideName;
  from: string;
  to: string;
}

interface Conflict {
  path: string;
  /** Changes with the file on disk and with its sides. A resolution made for another version is refused. */
  version: string;
  /** Changes only with its sides, so it tells this conflict from an earlier one in the same file. */
  sidesVersion: string;
  /** Which versions have the file at this path. */
  present: Record<'base' | SideName, boolean>;
  renames: Rename[];
}

/** Lines of one version of a file. With no lines, `startLine` is the line that follows the gap. */
export interface Passage {
  startLine: number;
  lines: string[];
}

/** One conflict, as each version of the file has it. `changed` is the part of a side that differs from the base. */
export interface ConflictPassage extends Record<SideName, Passage & { changed: ChangedLines }> {
  base: Passage;
  /** The lines to offer, where the sides changed only imports and one result keeps both changes. */
  certain: string[] | null;
}

export const changedLinesSchema = z.object({ startLine: z.int().min(1), count: z.int().min(0) });
export type ChangedLines = z.infer<typeof changedLinesSchema>;

export interface TextConflict extends Conflict {
  kind: 'text';
  base: string;
  ours: string;
  theirs: string;
  /** The file on disk, with Git's markers. They are made longer if lines of the file's own look like them. */
  result: string;
  markerSize: number;
  passages: ConflictPassage[];
}

/** A conflict that is resolved by choosing a whole file. */
export interface WholeFileConflict extends Conflict {
  kind: 'deleted' | 'renamed' | 'binary' | 'tooLarge' | 'link' | 'submodule';
  sizes: Record<SideName, number | null>;
}

export type FileConflict = TextConflict | WholeFileConflict;

export const resolutionSchema = z.discriminatedUnion('kind', [
  /** Without `resolved`, the text is saved and the file stays in conflict. */
  z.object({ kind: z.literal('text'), text: z.string(), resolved: z.boolean() }),
  /** That side's whole file, under that side's name for it; or no file, if that side has none. */
  z.object({ kind: z.literal('side'), side: z.enum(['ours', 'theirs']) }),
  z.object({ kind: z.literal('onDisk') }),
]);
export type Resolution = z.infer<typeof resolutionSchema>;
