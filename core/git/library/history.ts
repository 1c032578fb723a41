import type { ChangedFile } from '../../schemas/git';
import type { Deletions, LogEntry, Reads } from '../reads';
import type { Repository } from '../repository';
import { listDifferences } from './changes';
import { briefly, commitReader, type StoredCommit, walk, walkChildrenFirst } from './commits';
import { withRenames } from './renames';

const commitsPerBatch = 200;

function changesOf({ id, parents }: StoredCommit) {
  return { kind: 'commits', from: parents[0] ?? null, to: id } as const;
}

async function* newest(commits: AsyncIterable<StoredCommit>, count: number) {
  let left = count;
  for await (const commit of commits) {
    yield commit;
    if (--left === 0) return;
  }
}

export const listNewest: Reads['listNewest'] = async (repository, tips, count, signal) =>
  Array.fromAsync(newest(walk(await commitReader(repository, signal), tips), count), briefly);

export const openAncestry: Reads['openAncestry'] = async (repository, tips, signal) => {
  const commits = await Array.fromAsync(walkChildrenFirst(await commitReader(repository, signal), tips));
  return (async function* () {
    yield Buffer.from(commits.map(({ id, parents }) => `${[id, ...parents].join(' ')}\n`).join(''));
  })();
};

/** The name that a file had in an earlier commit, where it first appears under its own in a later one. */
export async function formerName(repository: Repository, from: string, to: string, path: string) {
  const changed = await listDifferences(repository, { kind: 'commits', from, to }, {});
  const candidates = changed.filter((file) => file.status === 'deleted' || file.path === path);
  return (await withRenames(repository, candidates)).find((file) => file.path === path)?.oldPath ?? path;
}

export const openLog: Reads['openLog'] = async (repository, tips, { path, pathContains }, signal) => {
  const read = await commitReader(repository, signal);
  let followed = path;
  const isWanted = (file: ChangedFile) =>
    path || file.path.toLowerCase().includes(pathContains?.toLowerCase() ?? '');

  async function entryOf(commit: StoredCommit): Promise<LogEntry | undefined> {
    const { id, parents, message } = commit;
    if (!path && !pathContains) return { commit: briefly(commit), message, names: [] };
    if (parents.length > 1) return undefined;
    const options = { paths: followed ? [followed] : [], signal };
    const file = (await listDifferences(repository, changesOf(commit), options)).find(isWanted);
    if (!file) return undefined;
    if (file.path === followed && file.status === 'added' && parents[0]) {
      followed = await formerName(repository, parents[0], id, followed);
    }
    return { commit: { ...briefly(commit), path: file.path }, message, names: [file.path] };
  }

  return (async function* () {
    let [batch, walked] = [[] as LogEntry[], 0];
    for await (const commit of walk(read, tips)) {
      const entry = await entryOf(commit);
      if (entry) batch.push(entry);
      if (++walked % commitsPerBatch > 0) continue;
      yield batch;
      batch = [];
    }
    yield batch;
  })();
};

export async function deletionsIn(
  repository: Repository,
  comparison: Deletions['comparison'],
  signal?: AbortSignal,
) {
  const files = await listDifferences(repository, comparison, { signal });
  const paths = files.filter(({ status }) => status === 'deleted').map(({ path }) => path);
  return { comparison, paths, adds: files.some(({ status }) => status === 'added') };
}

export const listDeletions: Reads['listDeletions'] = async (repository, tips, known) => {
  const read = await commitReader(repository);
  const upToKnown = async (id: string) => ({
    ...(await read(id)),
    ...(known.includes(id) && { parents: [] }),
  });
  const deletions: Deletions[] = [];
  for await (const commit of walkChildrenFirst(upToKnown, tips)) {
    if (commit.parents.length === 1) deletions.push(await deletionsIn(repository, changesOf(commit)));
  }
  return deletions.filter(({ paths }) => paths.length > 0).reverse();
};
