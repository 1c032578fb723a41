import type { Repository } from '../git/repository';
import { listCommitIds, readCommitParts } from '../git/rev-list';
import { resolveCommit } from '../git/rev-parse';
import type { RebaseRow } from '../schemas/plan';
import { defaultSteps } from './operations/rebase-order';
import { isMerge, readRebaseRange } from './operations/rebase-range';
import { refLabel } from './rehearsal';
import { readCheckpoint } from './snapshot/checkpoint';

/** The steps that a rebase takes when given none, oldest first, with what an editor shows beside them. */
export async function listRebaseRows(
  repository: Repository,
  { onto, autosquash = false }: { onto: string; autosquash?: boolean | undefined },
  signal?: AbortSignal,
): Promise<RebaseRow[]> {
  const now = await readCheckpoint(repository, signal);
  const range = await readRebaseRange(
    { repository, now, signal },
    await resolveCommit(repository, onto, signal),
  );
  const commits = new Map(range.commits.map((commit) => [commit.id, commit]));
  const [parts, unpushed] = await Promise.all([
    readCommitParts(repository, [...commits.keys()], signal),
    listCommitIds(
      repository,
      { tips: [range.head], without: [range.onto], flags: ['--not', '--remotes'] },
      signal,
    ),
  ]);
  const messageOf = (id: string) => parts.get(id)?.message ?? '';
  const local = new Set(unpushed);
  return defaultSteps(range, autosquash, messageOf).flatMap((steps, segment) =>
    steps.flatMap((step) => {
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
