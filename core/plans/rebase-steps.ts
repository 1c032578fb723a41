import { distinctIds, listCommitIds, readCommitParts } from '../git/commands/rev-list';
import type { Repository } from '../git/repository';
import { readRepositoryState } from '../journal/repository-state';
import { refLabel } from '../schemas/git';
import type { RebaseRow } from '../schemas/plan';
import { arrangeSteps } from './operations/rebase-order';
import { isMerge, readRebaseRange } from './operations/rebase-range';
import { type RebaseRequest, readRebaseSettings } from './operations/rebase-settings';

/** Lists the steps that a rebase will take, oldest first, with what the step editor shows beside them. */
export async function listRebaseRows(
  repository: Repository,
  { onto, autosquash, steps = [] }: RebaseRequest,
  signal?: AbortSignal,
): Promise<RebaseRow[]> {
  const context = { repository, state: await readRepositoryState(repository, signal), signal };
  const settings = readRebaseSettings(context.state, { onto, autosquash, steps });
  const range = await readRebaseRange(context, onto, settings);
  const commits = new Map(range.commits.map((commit) => [commit.id, commit]));
  const [parts, unpushed] = await Promise.all([
    readCommitParts(repository, [...commits.keys()], signal),
    listCommitIds(
      repository,
      { tips: [range.head], without: distinctIds([range.onto]), flags: ['--not', '--remotes'] },
      signal,
    ),
  ]);
  const partsOf = (id: string) => parts.get(id) ?? { id, tree: '', parents: [], author: '', message: '' };
  const local = new Set(unpushed);
  const arranged = await arrangeSteps(context, range, steps, partsOf);
  return arranged.flatMap((ownSteps, segment) =>
    ownSteps.flatMap((step) => {
      const details = commits.get(step.commit);
      if (!details) return [];
      return {
        ...{ ...step, details, segment },
        originalMessage: partsOf(step.commit).message,
        merge: isMerge(details),
        branches: (range.branches.get(step.commit) ?? []).map(refLabel),
        branchesFollow: settings.updateRefs,
        alreadyUpstream: range.upstream.has(step.commit),
        published: !local.has(step.commit),
      };
    }),
  );
}
