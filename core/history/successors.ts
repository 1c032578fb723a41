import { describeCommits } from '../git/commands/log';
import { listCommitIds } from '../git/commands/rev-list';
import type { Repository } from '../git/repository';
import type { Commit } from '../schemas/git';
import type { Successor } from '../schemas/history';

const mostCompared = 2000;

/** A rewrite keeps a commit's author and date. The subject tells apart those of the same second. */
const identities = [
  ({ email, date, subject }: Commit) => [email, date, subject].join('\0'),
  ({ email, date }: Commit) => [email, date].join('\0'),
];

/** Pairs each old commit with its copy, by id. Both lists are oldest first. */
function findCopies(old: readonly Commit[], now: readonly Commit[]): Map<string, string> {
  const copies = new Map<string, string>();
  for (const identityOf of identities) {
    const taken = new Set(copies.values());
    const free = Map.groupBy(
      now.filter(({ id }) => !taken.has(id)),
      identityOf,
    );
    for (const commit of old.filter(({ id }) => !copies.has(id))) {
      const copy = free.get(identityOf(commit))?.shift();
      if (copy) copies.set(commit.id, copy.id);
    }
  }
  return copies;
}

/** Says what became of each commit that a branch lost when its tip went from `before` to `after`. */
export async function findSuccessors(
  repository: Repository,
  { before, after }: { before: string; after: string },
  signal?: AbortSignal,
): Promise<Record<string, Successor>> {
  async function listOnlyIn(tip: string, other: string) {
    const flags = ['--topo-order', `--max-count=${mostCompared}`];
    const ids = await listCommitIds(repository, { tips: [tip], without: [other], flags }, signal);
    return ids.length > 0 ? describeCommits(repository, ids.toReversed(), signal) : [];
  }
  const old = await listOnlyIn(before, after);
  const copies = findCopies(old, old.length > 0 ? await listOnlyIn(after, before) : []);
  const successors: Record<string, Successor> = {};
  for (const {
    id,
    parents: [parent],
  } of old) {
    const below = parent ? (successors[parent]?.id ?? parent) : after;
    successors[id] = { id: copies.get(id) ?? below, isCopy: copies.has(id) };
  }
  return successors;
}
