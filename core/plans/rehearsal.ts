import type { GitOptions } from '../git/run';
import type { Pause } from '../journal/entries';
import type { RepositoryState } from '../journal/repository-state';
import type { Head, Stash } from '../journal/stored-state';
import type { Transaction } from '../journal/transaction';
import type { CommitRequest } from '../schemas/changes';
import { refLabel } from '../schemas/git';
import type { Message } from '../schemas/message';
import type { OutlineEntry } from '../schemas/plan';
import type { SimulationResult } from './simulation';
import type { PlanOperation } from './stored-plan';

export interface RunOptions extends Pick<GitOptions, 'signal' | 'keepsTerminal' | 'onProgress' | 'env'> {
  /** For continuing: the message that a person typed for the commit that Git has stopped at. */
  typed?: CommitRequest | undefined;
}
export type OperationKind = PlanOperation['kind'];
export type OperationOf<Kind extends OperationKind> = Extract<PlanOperation, { kind: Kind }>;

/** What an operation would do, and how to do it. What it leaves out stays as it is. */
export interface Rehearsal {
  summary: Message;
  /** What happens, each with the commits or files that it happens to. */
  outline?: OutlineEntry[];
  commands: string[];
  /** Git commands that an approval can add, such as `commit`. The card names their hooks too. */
  optionalCommands?: readonly string[];
  /** The first line of each commit that `run` makes with `git commit`. The journal finds them in the reflog by it. */
  subjects?: readonly string[];
  /** What its names resolved to. The plan is stale once this differs. */
  dependsOn: unknown;
  /** HEAD and the refs afterwards. A commit that does not exist yet has a stand-in. */
  head?: Head;
  refs?: ReadonlyMap<string, string | null>;
  simulated?: SimulationResult;
  /** Two commits that show the result, where HEAD's before and after would not. */
  diff?: { from: string; to: string };
  /** Working files that may be written or deleted. */
  writes?: readonly string[];
  /** Git overwrites every changed file without asking, even one that was edited a moment ago. */
  resetsFiles?: boolean;
  /** Uncommitted work to take off and give back: all of it, or what is in the way. Otherwise it is overwritten. */
  setsAside?: 'all' | 'overlapping';
  /** Paths whose staged content is replaced. */
  unstages?: readonly string[];
  /** Paths whose uncommitted work goes into a commit or a stash, and so is not at risk. */
  saves?: readonly string[];
  dropsStashes?: readonly Stash[];
  /** Set if Git can stop part-way. */
  pause?: Pause;
  /** `only` cannot be undone at all. `afterwards` follows the local part, however long that is paused. */
  pushMode?: 'only' | 'afterwards';
  /** Of the commits that a forced push removes: those that the branch has a copy of, and others' work. */
  forcePush?: { copied: ReadonlySet<string>; toTake: string[] };
  warnings?: Message[];
  unforeseen?: Message[];
  run(transaction: Transaction, options: RunOptions): Promise<unknown>;
}

export function headLabel({ head }: Pick<RepositoryState, 'head'>): string {
  return head.ref ? refLabel(head.ref) : 'HEAD';
}

/** HEAD moves to a commit, and takes its branch along. */
export function moveHeadTo({ head: { ref } }: RepositoryState, commit: string) {
  return { head: { ref, commit }, refs: new Map<string, string | null>(ref ? [[ref, commit]] : []) };
}

/** The Git commands that a plan stands for, such as `merge`. */
export function commandNames({ commands }: Pick<Rehearsal, 'commands'>): string[] {
  return [...new Set(commands.map((command) => command.split(/\s/)[1] ?? ''))];
}
