/* What amend, absorb and split share: each replaces some commits with steps of its own, and replays the later ones. */
import { distinctIds, readCommitParts } from '../../git/commands/rev-list';
import { resolveCommit } from '../../git/commands/rev-parse';
import { readText } from '../../git/run';
import { requireCommit, requireNothingInProgress } from '../../journal/preconditions';
import type { RepositoryContext } from '../../journal/repository-state';
import { hasHook, type RewriteRun, runHook } from '../../rewrite/hooks';
import { moveFiles } from '../../rewrite/in-memory';
import { shortId } from '../../schemas/git';
import { msg } from '../../schemas/message';
import type { RebaseStep } from '../../schemas/operation';
import { Refusal } from '../../schemas/refusal';
import { headLabel } from '../rehearsal';
import { Simulation } from '../simulation';
import { withTreeStaged } from './commit';
import { readPickMethod } from './merge-settings';
import { describeReplay, warnOfMovingBranches } from './rebase-card';
import { isMerge, type RebaseRange, readRebaseRange } from './rebase-range';
import { readRebaseSettings } from './rebase-settings';
import { RebaseTodo } from './rebase-todo';
import { type Replay, rehearseReplay, staysInMemory } from './replay';

export function notOnBranch({ state }: RepositoryContext, id: string): Refusal {
  return new Refusal(
    'invalid_argument',
    msg`${shortId(id)} is not a commit of ${headLabel(state)}.`,
    msg`Switch to a branch that has it.`,
  );
}

/** Reads a commit that is to be edited. It refuses a merge, unless only the message changes. */
export async function readEditable(
  { repository, state, signal }: RepositoryContext,
  revision: string,
  onlyRewords = false,
) {
  requireNothingInProgress(state);
  requireCommit(state);
  const id = await resolveCommit(repository, revision, signal);
  const commit = (await readCommitParts(repository, [id], signal)).get(id);
  if (commit && (onlyRewords || !isMerge(commit))) return commit;
  throw new Refusal(
    'invalid_argument',
    msg`${shortId(id)} is a merge, so only its message can be changed.`,
    msg`Change the commits that it merges instead.`,
  );
}

/** Reads the current branch's commits above `base`, to be replayed with their merges as they are. */
export async function readRangeAbove(context: RepositoryContext, base: string | null): Promise<RebaseRange> {
  const settings = readRebaseSettings(context.state, { onto: base, autosquash: false });
  const range = await readRebaseRange(context, base, { ...settings, merges: 'no-rebase-cousins' });
  if (!settings.updateRefs) range.branches.clear();
  return range;
}

/** Runs the `pre-commit` hook on changes that are about to enter a commit, as `git commit --fixup` would. */
export async function checkNewChanges(run: RewriteRun, tree: string, isSetAside: boolean): Promise<void> {
  const { repository } = run.context;
  if (!hasHook(run.context, 'pre-commit')) return;
  const check = async (env: Record<string, string>) => {
    await runHook({ ...run, options: { ...run.options, env: { ...run.options.env, ...env } } }, 'pre-commit');
    if ((await readText(repository, ['write-tree'], { env })) === tree) return;
    throw new Refusal(
      'hook_failed',
      msg`The pre-commit hook changed what was to be committed, so no commit was changed.`,
      msg`Look at its changes, stage them, and try again.`,
    );
  };
  if (!isSetAside) return withTreeStaged(run.lock, tree, check);
  await moveFiles(run, 'HEAD', tree);
  await check({});
  await moveFiles(run, tree, 'HEAD');
}

/** The simulated replay of the current branch, with some commits replaced by other steps. */
export class InPlaceEdit {
  private constructor(
    private readonly context: RepositoryContext,
    private readonly range: RebaseRange,
    readonly simulation: Simulation,
  ) {}

  /** `oldest` is the first commit that changes. */
  static async start(context: RepositoryContext, oldest: { id: string; parents: readonly string[] }) {
    const range = await readRangeAbove(context, oldest.parents[0] ?? null);
    const ids = range.commits.map(({ id }) => id);
    if (!ids.includes(oldest.id)) throw notOnBranch(context, oldest.id);
    const simulation = await Simulation.start(context, range.head, {
      replays: ids,
      visits: distinctIds([range.onto]),
      method: await readPickMethod(context.state, 'pick'),
    });
    return new InPlaceEdit(context, range, simulation);
  }

  /** Simulates the steps. `keepsTrees` promises that they end with the files of the commit that they replace. */
  async replay(edits: ReadonlyMap<string, RebaseStep[]>, keepsTrees = false): Promise<RebaseTodo> {
    const { context, range, simulation } = this;
    const steps = range.segments.map((segment) =>
      segment.flatMap(({ id }): RebaseStep[] => edits.get(id) ?? [{ commit: id, action: 'pick' }]),
    );
    const reusesMerges = keepsTrees && staysInMemory(context);
    return new RebaseTodo(context, range, simulation, { reusesMerges }).addAll(steps);
  }

  /** Returns all of the rehearsal but its summary and commands. */
  async finish(todo: RebaseTodo, extras: Pick<Replay, 'keeps' | 'prepare'> = {}) {
    const { context, simulation } = this;
    const args = [this.range.onto ?? '--root'];
    for (const { id } of todo.redundant) if (!simulation.isAdded(id)) simulation.copied.add(id);
    const { lines, refs } = todo;
    const replayed = await rehearseReplay(context, {
      ...extras,
      simulation,
      args,
      lines,
      refs,
      hookArguments: args,
      todos: [todo],
    });
    return {
      ...replayed,
      outline: describeReplay(todo, simulation, null),
      editsInPlace: { drops: [] },
      warnings: [...replayed.warnings, ...warnOfMovingBranches(context, todo)],
      /** The last arguments of the equivalent `git rebase`. */
      rangeArgs: [
        ...(this.range.commits.some(isMerge) ? ['--rebase-merges'] : []),
        this.range.onto ? shortId(this.range.onto) : '--root',
      ],
    };
  }
}
