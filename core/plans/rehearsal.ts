import type { GitOptions } from '../git/run';
import type { Pause } from '../journal/entries';
import type { RepositoryState } from '../journal/repository-state';
import type { Head, Stash } from '../journal/stored-state';
import type { Transaction } from '../journal/transaction';
import type { CommitRequest } from '../schemas/changes';
import { refLabel } from '../schemas/git';
import type { Message } from '../schemas/message';
import type { Card, OutlineEntry } from '../schemas/plan';
import type { SimulationResult } from './simulation';
import type { PlanOperation } from './stored-plan';

export interface RunOptions extends Pick<GitOptions, 'signal' | 'keepsTerminal' | 'onProgress' | 'env'> {
  /** When continuing: the message that a person typed for the commit at which Git has stopped. */
  typed?: CommitRequest | undefined;
}
export type OperationKind = PlanOperation['kind'];
export type OperationOf<Kind extends OperationKind> = Extract<PlanOperation, { kind: Kind }>;

/**
 * What an operation would do, worked out without changing the repository, and a function that does it. The card and
 * the transaction's scope are both computed from this. Whatever it does not mention stays as it is.
 */
export interface Rehearsal {
  summary: Message;
  /** The steps in words, each with the commits or files that it affects. */
  outline?: OutlineEntry[];
  /** The equivalent Git commands, as the card shows them. They also decide which hooks may run. */
  commands: string[];
  /** Git commands that an approval can add, such as `commit`. The card names their hooks too. */
  optionalCommands?: readonly string[];
  /** The first line of each commit that `run` makes with `git commit`. The journal finds them in the reflog by it. */
  subjects?: readonly string[];
  /** Anything that the result depends on, such as what a name resolved to. The plan is stale once this differs. */
  dependsOn: unknown;
  /** HEAD afterwards. Here and in `refs`, a commit that does not exist yet has the id of a scratch commit. */
  head?: Head;
  /** The refs that move, and where to. `null` deletes one. */
  refs?: ReadonlyMap<string, string | null>;
  /** The branch whose commits are rewritten, with its new tip, if that is not the current one. */
  otherBranch?: Head;
  /** The full names of branches that stay where they are, for a reason that the card gives already. */
  leavesBranches?: readonly string[];
  editsInPlace?: Card['editsInPlace'];
  /** The full name of a tag that is created. Its id is not known beforehand if it has a message. */
  createsTag?: string;
  simulated?: SimulationResult;
  /** Two commits whose difference is the result, if HEAD before and after would not show it. */
  diff?: { from: string; to: string };
  /** Working files that may be written or deleted. */
  writes?: readonly string[];
  /** Git overwrites every changed file without asking, even one that was edited a moment ago. */
  resetsFiles?: boolean;
  /**
   * Which uncommitted work is taken off for the run and given back: all of it, or only what overlaps `writes`. If
   * this is not set, overlapping work is overwritten.
   */
  setsAside?: 'all' | 'overlapping';
  /**
   * Paths whose changes move between the commits and the uncommitted work. If work is set aside, their files come
   * back byte for byte, whatever the commits turn out to be.
   */
  keeps?: readonly string[];
  /** Paths whose staged content is replaced. */
  unstages?: readonly string[];
  /** Paths whose uncommitted work goes into a commit or a stash, and so is not at risk. */
  saves?: readonly string[];
  dropsStashes?: readonly Stash[];
  /** Set if Git can stop part-way. */
  pause?: Pause;
  /** `only` is a push and nothing else, and cannot be undone. `afterwards` pushes once the local part is done. */
  pushMode?: 'only' | 'afterwards';
  /** The commits that a forced push removes: those that the branch has a copy of, and others' work to take first. */
  forcePush?: { copied: ReadonlySet<string>; toTake: string[] };
  warnings?: Message[];
  /** What the rehearsal cannot know. */
  unforeseen?: Message[];
  run(transaction: Transaction, options: RunOptions): Promise<unknown>;
}

export function headLabel({ head }: Pick<RepositoryState, 'head'>): string {
  return head.ref ? refLabel(head.ref) : 'HEAD';
}

/** Returns the `head` and `refs` of a rehearsal in which HEAD, and its branch, move to a commit. */
export function moveHeadTo({ head: { ref } }: RepositoryState, commit: string) {
  return { head: { ref, commit }, refs: new Map<string, string | null>(ref ? [[ref, commit]] : []) };
}

/** Returns the names of the Git commands that a plan runs, such as `merge`. */
export function commandNames({ commands }: Pick<Rehearsal, 'commands'>): string[] {
  return [...new Set(commands.map((command) => command.split(/\s/)[1] ?? ''))];
}
