import type { WriteLock } from '../git/lock';
import type { Repository } from '../git/repository';
import { type GitOptions, writeGit } from '../git/run';
import { refLabel, shortId } from '../schemas/git';
import { type Message, msg } from '../schemas/message';
import type { Operation } from '../schemas/operation';
import { Refusal } from '../schemas/refusal';
import type { Pause } from './entries';
import type { Foresight } from './simulation/simulation';
import { type Checkpoint, conflictedPaths } from './snapshot/checkpoint';
import type { Head, Stash } from './snapshot/state';

export type RunOptions = Pick<GitOptions, 'signal' | 'onProgress' | 'env'>;
export type OperationOf<Kind extends Operation['kind']> = Extract<Operation, { kind: Kind }>;

/** Where an operation is rehearsed. */
export interface Stage {
  repository: Repository;
  now: Checkpoint;
  signal?: AbortSignal | undefined;
}

/** What an operation would do, and how to do it. What it leaves out stays as it is. */
export interface Rehearsal {
  summary: Message;
  commands: string[];
  /** What its names resolved to. The plan is stale once this differs. */
  dependsOn: unknown;
  /** HEAD and the refs afterwards. A commit that does not exist yet has a stand-in. */
  head?: Head;
  refs?: ReadonlyMap<string, string | null>;
  foresight?: Foresight;
  /** Two commits that show the result, where HEAD's before and after would not. */
  diff?: { from: string; to: string };
  /** Working files that may be written or deleted. */
  writes?: readonly string[];
  /** Uncommitted work to take off and give back: all of it, or what is in the way. Otherwise it is overwritten. */
  carries?: 'all' | 'in-the-way';
  /** Paths whose staged content is replaced. */
  unstages?: readonly string[];
  /** Paths whose uncommitted work goes into a commit or a stash, and so is not at risk. */
  saves?: readonly string[];
  dropsStashes?: readonly Stash[];
  /** Set if Git can stop part-way. */
  pause?: Pause;
  /** `only` cannot be undone at all. `afterwards` follows the local part, however long that is paused. */
  pushes?: 'only' | 'afterwards';
  warnings?: Message[];
  unforeseen?: Message[];
  run(lock: WriteLock, options: RunOptions): Promise<unknown>;
}

const mostPathsShown = 20;

/** Pinned so that Git does what was rehearsed, and stays out of submodules, which no snapshot covers. */
const pinnedConfig = {
  'submodule.recurse': 'false',
  'rerere.autoUpdate': 'false',
  'rebase.missingCommitsCheck': 'ignore',
  'advice.detachedHead': 'false',
  'advice.resolveConflict': 'false',
};

export async function runGit(lock: WriteLock, args: readonly string[], options: GitOptions) {
  try {
    return await writeGit(lock, args, { ...options, config: { ...pinnedConfig, ...options.config } });
  } catch (error) {
    const { output } = Refusal.from(error);
    const path = /^error: unable to read sha1 file of (.+) \(\w+\)$/m.exec(output ?? '')?.[1];
    if (path === undefined) throw error;
    throw new Refusal(
      'not_found',
      msg`This clone lacks the content of ${path}.`,
      msg`Fetch, then try again.`,
      output,
    );
  }
}

/** A command as it would be typed. */
export function commandText(args: readonly string[], paths: readonly string[] = []): string {
  const quoted = (word: string) =>
    /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
  const words = [...args, ...(paths.length > 0 ? ['--', ...paths.slice(0, mostPathsShown)] : [])].map(quoted);
  const rest = paths.length > mostPathsShown ? [`… +${paths.length - mostPathsShown}`] : [];
  return ['git', ...words, ...rest].join(' ');
}

/** For an operation that is one Git command. */
export function singleCommand(args: readonly string[]): Pick<Rehearsal, 'commands' | 'run'> {
  return { commands: [commandText(args)], run: (lock, options) => runGit(lock, args, options) };
}

export function headLabel({ head }: Pick<Checkpoint, 'head'>): string {
  return head.ref ? refLabel(head.ref) : 'HEAD';
}

/** A revision as it was given, unless that is a whole id. */
export function revisionLabel(given: string): string {
  return /^[0-9a-f]{40,}$/.test(given) ? shortId(given) : given;
}

/** HEAD moves to a commit, and takes its branch along. */
export function movingHead({ head: { ref } }: Checkpoint, commit: string) {
  return { head: { ref, commit }, refs: new Map<string, string | null>(ref ? [[ref, commit]] : []) };
}

export function requireCommit({ head }: Checkpoint): string {
  if (head.commit) return head.commit;
  throw new Refusal(
    'not_found',
    msg`This branch has no commits yet.`,
    msg`Make the first commit, then try again.`,
  );
}

export function requireNoConflicts(now: Checkpoint): void {
  const [path] = conflictedPaths(now);
  if (path === undefined) return;
  throw new Refusal(
    'conflict',
    msg`${path} still has a conflict.`,
    msg`Resolve and stage it, then try again.`,
  );
}

export function requireSettled(now: Checkpoint): void {
  if (now.operation) {
    throw new Refusal(
      'invalid_state',
      msg`git ${now.operation} has stopped part-way here.`,
      msg`Continue or abort it first.`,
    );
  }
  requireNoConflicts(now);
}

export function requireNotInUse({ inUse }: Checkpoint, ref: string): void {
  const folder = inUse.get(ref);
  if (folder === undefined) return;
  throw new Refusal(
    'invalid_state',
    msg`${refLabel(ref)} is checked out in ${folder}.`,
    msg`Switch that working tree to another branch first.`,
  );
}
