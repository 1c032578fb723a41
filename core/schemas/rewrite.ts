import { z } from 'zod';
import type { Commit } from './git';
import type { Message } from './message';
import type { SplitPart } from './operation';
import type { ChangeBlock, LineSpan } from './reading-plan';

/** One run of changed lines in the uncommitted work, and the commit that it belongs to. */
export interface Placement {
  path: string;
  /** Its first line in HEAD's file. With `path`, this names it in an absorb's `placements`. */
  line: number;
  /** Both are empty for a file that can only be placed whole, such as a new, deleted or binary one. */
  removed: string[];
  added: string[];
  /** `null` if it stays uncommitted. */
  commit: string | null;
  /**
   * `lines`: the commit is the newest to change these lines or their neighbours. `function`: it alone changes the
   * function around them. `needed`: its code uses what they define or import.
   */
  reason: 'lines' | 'function' | 'needed' | null;
}

/** Where an absorb would send the staged changes, or all changes if none is staged. */
export interface Absorption {
  isStaged: boolean;
  /** The commits that can take a hunk, newest first. */
  commits: Commit[];
  hunks: Placement[];
  /** Why the code graph was not asked, if it was not. */
  notChecked: Message[];
}

export interface SplitSuggestion {
  /** Oldest first, ready for a split's `commits`. There is only one if all of the changes need each other. */
  commits: SplitPart[];
  /** The changed files whose code the graph does not read. */
  unreadPaths: string[];
}

const stackBranchSchema = z.object({
  name: z.string(),
  tip: z.string(),
  parent: z.string().nullable().describe('The branch that it builds on; null for the trunk'),
  commits: z.int().describe('How many are its own'),
  needsRestack: z.boolean().describe('What it builds on has been rewritten, extended or merged'),
  merged: z.boolean().describe('The trunk has all of its changes, perhaps by a squash'),
  worktree: z.string().nullable().describe('Another working tree that has it checked out'),
});
export type StackBranch = z.infer<typeof stackBranchSchema>;

export const stackSchema = z.object({
  trunk: z.string().describe('What a restack goes onto by default'),
  base: z
    .string()
    .describe('Where the stack leaves the trunk. A restack onto this leaves the lowest branch alone'),
  behind: z.int().describe('How many commits the trunk has gained since'),
  branches: z.array(stackBranchSchema).describe('Each after its parent'),
});
/** Local branches that build on each other. */
export type Stack = z.infer<typeof stackSchema>;

/** A run of changed lines, or a whole file, whose spans then have no end. */
export interface Piece extends ChangeBlock {
  path: string;
  oldPath: string;
}

export const wholeFile: LineSpan = { start: 1, end: Number.MAX_SAFE_INTEGER };

/** What the code graph knows of a piece. Other pieces are named by their places in the list. */
export interface LinkedPiece extends Record<'added' | 'removed' | 'changed', string[]> {
  isRead: boolean;
  isTest: boolean;
  /** The lines of the old file's function that it lies in. */
  enclosing: LineSpan | null;
  /** The pieces that must not come after it. */
  needs: number[];
  /** The pieces that must be in the same commit. */
  belongsWith: number[];
  /** The old lines that were broken without it. */
  mends: { path: string; line: number }[];
}
