import type { Repository } from '../git/repository';
import { distinctIds, listCommitIds, readCommitParts } from '../git/rev-list';
import { readCheckpoint } from '../journal/checkpoint';
import { refLabel } from '../schemas/git';
import type { RebaseRow } from '../schemas/plan';
import { arrangeSteps, defaultSteps } from './operations/rebase-order';
import { isMerge, readRebaseRange } from './operations/rebase-range';
import type { OperationOf } from './rehearsal';

/** The steps that a rebase will take, oldest first, with what an editor shows beside them. */
export async function listRebaseRows(
  repository: Repository,
  { onto, autosquash = false, steps = [] }: Omit<OperationOf<'rebase'>, 'kind'>,
  signal?: AbortSignal,
): Promise<RebaseRow[]> {
  const stage = { repository, now: await readCheckpoint(repository, signal), signal };
  const range = await readRebaseRange(stage, onto);
  const commits = new Map(range.commits.map((commit) => [commit.id, commit]));
  const [parts, unpushed] = await Promise.all([
    readCommitParts(repository, [...commits.keys()], signal),
    listCommitIds(
      repository,
      { tips: [range.head], without: distinctIds([range.onto]), flags: ['--not', '--remotes'] },
      signal,
    ),
  ]);
  const messageOf = (id: string) => parts.get(id)?.message ?? '';
  const local = new Set(unpushed);
  const arranged = await arrangeSteps(stage, range, defaultSteps(range, autosquash, messageOf), steps);
  return arranged.flatMap((ownSteps, segment) =>
    ownSteps.flatMap((step) => {
      const details = commits.get(step.commit);
      if (!details) return [];
      return {
        ...{ ...step, details, segment },
        originalMessage: messageOf(step.commit),
        merge: isMerge(details),
        branches: (range.branches.get(step.commit) ?? []).map(refLabel),
        alreadyUpstream: range.upstream.has(step.commit),
        published: !local.has(step.commit),
      };
    }),
  );
}
