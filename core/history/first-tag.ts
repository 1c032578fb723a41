import { readShallowCommits } from '../git/commands/shallow';
import type { Repository } from '../git/repository';
import { readText } from '../git/run';
import type { FirstTag } from '../schemas/commit-facts';

interface Tag {
  name: string;
  commit: string;
}

/** An annotated tag has the starred fields, and a lightweight one the plain ones. */
const format = '%(refname:lstrip=2) %(committerdate:unix)%(*committerdate:unix) %(*objectname) %(objectname)';

/** `git tag` answers this with one walk for all tags, where `git for-each-ref` takes one for each. */
async function listTags(repository: Repository, filters: readonly string[], signal?: AbortSignal) {
  const args = ['tag', '--list', '--no-column', '--sort=creatordate', `--format=${format}`, ...filters];
  const lines = (await readText(repository, args, { signal })).split('\n').filter(Boolean);
  return lines
    .map((line) => {
      const [name = '', time, peeled, id = ''] = line.split(' ');
      return { name, time: Number(time) || Infinity, commit: peeled || id };
    })
    .sort((one, other) => one.time - other.time);
}

/** Finds the earliest tag that holds a commit. Tags are ordered by their commits, not by when they were made. */
export async function findFirstTag(
  repository: Repository,
  id: string,
  signal?: AbortSignal,
): Promise<FirstTag> {
  const holding = await listTags(repository, [`--contains=${id}`], signal);
  const own = holding.find(({ commit }) => commit === id);
  if (own) return { state: 'tagged', name: own.name, commit: id };
  // A shallow clone lacks tags, and the history that links others to this commit.
  if ((await readShallowCommits(repository)).size > 0) return { state: 'unknown' };
  if (!holding[0]) return { state: 'none' };
  let first: Tag = holding[0];
  // Clocks can be wrong or equal, so an ancestor wins over a date.
  while (holding.length > 1) {
    const below = await listTags(repository, [`--contains=${id}`, `--merged=${first.commit}`], signal);
    const earlier = below.find(({ commit }) => commit !== first.commit);
    if (!earlier) break;
    first = earlier;
  }
  return { state: 'tagged', name: first.name, commit: first.commit };
}
