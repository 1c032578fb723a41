import { commitIndex, unknownIdentity } from '../../git/commands/commit';
import { encodeMessage } from '../../git/commands/commit-message';
import { listCommits } from '../../git/commands/log';
import { ScratchCommits } from '../../git/merging/scratch-commits';
import { readText } from '../../git/run';
import type { RepositoryContext } from '../../journal/repository-state';
import { msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import { commandText, runGit } from '../commands';
import { commitItem, firstLineOf } from '../names';
import { headLabel, moveHeadTo, type Rehearsal } from '../rehearsal';
import type { Simulation } from '../simulation';
import { commentConfig, safeCommentCharacter, withoutStrippedLines } from './comments';

interface Squash {
  source: string;
  label: string;
  commit: string;
  /** The merge base, or `null` if the histories are unrelated. */
  base: string | null;
  message: string | undefined;
}

/**
 * Rehearses `git merge --squash` and the commit that follows. At a conflict that command leaves nothing to continue or
 * abort, so then the same change is cherry-picked instead.
 */
export async function rehearseSquashMerge(
  context: RepositoryContext,
  simulation: Simulation,
  { source, label, commit, base, message: given }: Squash,
): Promise<Rehearsal> {
  const { repository, state, signal } = context;
  const [head, branch] = [simulation.tip, headLabel(state)];
  const tree = await simulation.merge(commit, [commit]);
  const conflicts = simulation.hasConflicted;
  if (tree === head.tree && !conflicts) {
    throw new Refusal(
      'invalid_state',
      msg`${branch} already has all of ${label}, so nothing changes.`,
      msg`Choose another branch.`,
    );
  }
  const squashed = await listCommits(repository, ['--reverse', '--no-merges', commit, `^${head.id}`], {
    signal,
  });
  const message =
    given?.trim() ||
    [`Squash ${label} into ${branch}\n`, ...squashed.map(({ subject }) => `* ${subject}`)].join('\n');
  await encodeMessage(state.config, message);
  simulation.record(tree, [head.id], { message }, base === head.id ? undefined : { other: commit });
  const pause = {
    in: 'cherry-pick',
    commentCharacter: await safeCommentCharacter(state, [message]),
  } as const;
  const merging = ['merge', '--squash', '--ff', '--no-autostash', source];
  return {
    summary: msg`Squash ${label} into ${branch}`,
    outline: [
      {
        text: squashed.length === 1 ? msg`Copy 1 commit` : msg`Squash ${squashed.length} commits into 1`,
        items: [...squashed.map(({ id, subject }) => commitItem(id, subject)), `→ ${firstLineOf(message)}`],
      },
    ],
    commands: conflicts
      ? [commandText(['cherry-pick', `(all of ${label} as one commit)`])]
      : [commandText(merging), commandText(['commit', '--message', message])],
    subjects: conflicts ? [] : [firstLineOf(message)],
    ...moveHeadTo(state, simulation.tip.id),
    ...(await simulation.finish()),
    dependsOn: [commit, simulation.method.strategies, simulation.method.options],
    setsAside: 'all',
    pause,
    warnings: (await withoutStrippedLines(state, [message])).warnings,
    async run(lock, options) {
      if (!conflicts) {
        await runGit(lock, merging, options);
        return commitIndex(lock, { message }, options);
      }
      const author = await readText(repository, ['var', 'GIT_AUTHOR_IDENT'], { expect: [128] });
      if (!author) throw unknownIdentity();
      const scratchCommits = new ScratchCommits(repository);
      const whole = scratchCommits.add({
        tree: simulation.commit(commit).tree,
        parents: base ? [base] : [],
        author,
        message,
      });
      await scratchCommits.write();
      return runGit(lock, ['cherry-pick', whole], { ...options, config: commentConfig(pause) });
    },
  };
}
