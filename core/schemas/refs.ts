import { z } from 'zod';
import { lineSelectionSchema } from './git';
import type { Message } from './message';

/** Where a branch stands. */
export interface BranchState {
  /** Its full name. */
  ref: string;
  /** The commit that this was worked out for. */
  tip: string;
  ahead: number;
  behind: number;
  /** What those count from: its upstream, or else the default branch. */
  comparedWith: string | null;
  /** It follows a branch that no longer exists. */
  isGone: boolean;
  /** After a squash or a rebase, `copy` is the commit of `into` that has all of its changes. */
  merged: { into: string; copy: string | null } | null;
  /** `gitmanager.yaml` protects it, so Clean up leaves it. */
  isProtected?: true;
}

export interface BranchStates {
  branches: BranchState[];
  /** Why a branch that is not marked as merged may be merged all the same. */
  notChecked: Message[];
}

export interface Stash {
  id: string;
  /** Such as `stash@{0}`. It shifts as stashes come and go, so actions name a stash by its id. */
  name: string;
  message: string;
  branch: string | null;
  /** It holds the changes that were left on `branch` when switching to another. */
  wasLeftBehind: boolean;
  date: string;
}

/** Some lines of the staged or the unstaged diff of one file. With no lines, everything that is staged. */
export const stashPartSchema = z.union([
  z.object({ staged: z.boolean(), lines: lineSelectionSchema }),
  z.object({ staged: z.literal(true), lines: z.undefined().optional() }),
]);
export type StashPart = z.infer<typeof stashPartSchema>;

export interface Worktree {
  path: string;
  head: string | null;
  branch: string | null;
  isMain: boolean;
  isCurrent: boolean;
  locked: boolean;
  missing: boolean;
}

export interface ReflogEntry {
  id: string;
  /** What moved the ref, in Git's words: `rebase (finish): returning to refs/heads/main`. */
  action: string;
  subject: string;
  date: string;
}
