import { z } from 'zod';
import type { Commit } from './git';

export const verdictSchema = z.enum(['good', 'bad', 'skip']);
export type Verdict = z.infer<typeof verdictSchema>;

/** What has been said about commits so far, and how the search was set up. */
export interface BisectMarks {
  /** The words for good and bad, which `git bisect start --term-old` and `--term-new` can replace. */
  terms: Record<'good' | 'bad', string>;
  bad: string | null;
  good: string[];
  skipped: string[];
  firstParent: boolean;
  /** Only commits that touch these are tested. They are Git's pathspecs. */
  paths: string[];
}

/** A search for the first bad commit, as Git has recorded it. */
export interface Bisection extends BisectMarks {
  /**
   * `waiting` lacks a good or a bad commit. `ambiguous` has only skipped commits left to test. `empty` has no
   * candidate, as when the merge base of the two ends is bad.
   */
  stage: 'waiting' | 'testing' | 'found' | 'ambiguous' | 'empty';
  /** The commits that may still be the first bad one, newest first. */
  candidates: string[];
  /** The commit to test now. */
  current: Commit | null;
  /** Set when the stage is `found`. */
  found: Commit | null;
  /** `false` if it was begun with `--no-checkout`. */
  checksOut: boolean;
  /** The branch or commit that ending it returns to. */
  start: string;
  /** The stashes that hold work which was in a checkout's way, oldest first. */
  stashes: string[];
  /** The latest mark, unless taking it back would leave the search without one of its ends. */
  lastMark: { verdict: Verdict; rev: string } | null;
}

export const bisectRunSchema = z.object({
  /** With none, it goes on from the marks of the bisection that is under way. */
  good: z.array(z.string().min(1)).default([]),
  bad: z.string().min(1).optional(),
  command: z.string().trim().min(1),
});
export type BisectRun = z.infer<typeof bisectRunSchema>;

/** One run of the command. */
export interface BisectStep {
  commit: string;
  subject: string;
  verdict: Verdict;
  exitCode: number;
}

export interface BisectProgress {
  steps: BisectStep[];
  testing: Commit;
  /** How many commits may still be the first bad one. */
  remaining: number;
  /** Their ids. There can be many, so only the first report of each step has them. */
  range?: string[];
  log: string;
}

export interface BisectResult {
  /** The first bad commit, or `null` if skips leave several candidates. */
  commit: string | null;
  candidates: Commit[];
  steps: BisectStep[];
}

/** Estimates how many more commits have to be tested. */
export function stepsLeft(candidates: number): number {
  return Math.max(1, Math.ceil(Math.log2(candidates)));
}
