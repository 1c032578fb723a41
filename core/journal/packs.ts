/*
 * Commits, tags and staged blobs are kept in packs of the journal's own. A ref would keep them from `git gc` too,
 * but `git log --all` would show them and `git push --mirror` would publish them.
 */
import { createReadStream } from 'node:fs';
import { readObjectSizes } from '../git/commands/cat-file';
import { rangeInput } from '../git/commands/rev-list';
import { toInputLines } from '../git/formats/records';
import type { Repository } from '../git/repository';
import { readGit, readText, streamGit } from '../git/run';
import { hasCode } from '../schemas/refusal';
import { megabyte } from './content';
import { atomically, query } from './database';
import { listPacks, listRetained, retain } from './retained-files';
import { newStoreId, storedFiles, writeStored } from './store';

/** Of more commits than this that leave a branch, the older ones are not kept if a trunk has them. */
const mostRemovedCommitsKept = 200;
const recentCommits = 50;
const mostRecentBytes = 32 * megabyte;

/** Each commit's parents, by its id. */
type Commits = Map<string, string[]>;

class TooLarge extends Error {}

async function* upTo(limit: number, chunks: AsyncIterable<Buffer>) {
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    if (bytes > limit) throw new TooLarge();
    yield chunk;
  }
}

async function writePack(
  repository: Repository,
  owner: string,
  args: string[],
  input: string,
  limit = Infinity,
) {
  const name = `${newStoreId()}${newStoreId()}.pack`;
  const pack = streamGit(repository, ['pack-objects', '--stdout', '--quiet', '--window=0', ...args], {
    input,
    // A larger blob is streamed. Nobody reads the pack often enough to pay for squeezing it.
    config: {
      'core.bigFileThreshold': '16m',
      'pack.compression': '1',
      'core.packedGitLimit': '64m',
      'core.packedGitWindowSize': '16m',
    },
  });
  await writeStored(repository, 'kept', name, upTo(limit, pack));
  retain(repository, owner, [name]);
  return name;
}

/** Keeps single objects, such as staged blobs, unless the store has their bytes as a file. */
export async function keepObjects(
  repository: Repository,
  owner: string,
  ids: readonly string[],
): Promise<void> {
  const find = storedFiles(repository, 'kept');
  const { stored = [], others = [] } = Object.groupBy(new Set(ids), (id) => (find(id) ? 'stored' : 'others'));
  if (stored.length > 0) retain(repository, owner, stored);
  const present = [...(await readObjectSizes(repository, others)).keys()];
  if (present.length > 0) await writePack(repository, owner, [], toInputLines(present));
}

async function walk(
  repository: Repository,
  tips: readonly string[],
  without: readonly string[],
  most = -1,
): Promise<Commits> {
  if (tips.length === 0) return new Map();
  const args = ['rev-list', '--parents', '--ignore-missing', `--max-count=${most}`, '--stdin'];
  const lines = (await readText(repository, args, { input: rangeInput(tips, without), paths: [] })).split(
    '\n',
  );
  return new Map(
    lines
      .filter(Boolean)
      .map((line) => line.split(' '))
      .map(([id = '', ...parents]) => [id, parents]),
  );
}

function packOf(repository: Repository, commit: string, isWhole: boolean): string | undefined {
  const [row] = query(
    repository,
    'SELECT pack FROM commits WHERE id = ? AND is_whole >= ?',
    commit,
    Number(isWhole),
  );
  return row && String(row.pack);
}

async function packCommits(repository: Repository, owner: string, commits: Commits, isWhole: boolean) {
  const known = [...commits.keys()].map((id) => packOf(repository, id, isWhole));
  const packs = known.filter((pack) => pack !== undefined);
  const isComplete = packs.length === commits.size;
  if (packs.length > 0 && (isComplete || !isWhole)) retain(repository, owner, packs);
  if (isComplete) return;

  const wanted = new Set([...commits.keys()].filter((_, index) => isWhole || known[index] === undefined));
  const edge = new Set([...wanted].flatMap((id) => commits.get(id) ?? [])).difference(wanted);
  const args = ['--revs', '--missing=allow-promisor', ...(isWhole ? [] : ['--filter=blob:limit=1m'])];
  const input = rangeInput([...wanted], [...edge]);
  const pack = await writePack(repository, owner, args, input, isWhole ? Infinity : mostRecentBytes).catch(
    (error) =>
      // These commits are on a branch. They are noted as having no pack, so that it is not tried at each write.
      !isWhole && (error instanceof TooLarge || hasCode(error, 'git_failed')) ? '' : Promise.reject(error),
  );
  atomically(repository, () => {
    for (const id of wanted)
      query(repository, 'REPLACE INTO commits VALUES (?, ?, ?)', id, pack, Number(isWhole));
  });
}

/** Keeps, whole, the commits that `tips` reach and `staying` do not. `defaultBranches` are branches that nobody is likely to delete. */
export async function keepRemovedCommits(
  repository: Repository,
  owner: string,
  { tips, staying, defaultBranches }: Record<'tips' | 'staying' | 'defaultBranches', readonly string[]>,
): Promise<void> {
  const leaving = tips.filter((id) => !staying.includes(id));
  const newest = await walk(repository, leaving, staying, mostRemovedCommitsKept);
  await packCommits(repository, owner, newest, true);
  if (newest.size === mostRemovedCommitsKept)
    await packCommits(
      repository,
      owner,
      await walk(repository, leaving, [...staying, ...defaultBranches]),
      true,
    );
}

/**
 * Keeps the latest commits that are still on a branch, without their large files. What an entry kept is of no use
 * without them, and they may be rewritten or dropped in a terminal later.
 */
export async function keepRecentCommits(repository: Repository, owner: string, tips: readonly string[]) {
  await packCommits(repository, owner, await walk(repository, tips, [], recentCommits), false);
}

export interface Objects {
  commits: readonly string[];
  blobs: readonly string[];
}

async function hasAll(repository: Repository, { commits, blobs }: Objects): Promise<boolean> {
  const args = ['rev-list', '--objects', '--quiet', '--missing=allow-promisor', '--stdin', '--not', '--all'];
  const [sizes, history] = await Promise.all([
    readObjectSizes(repository, [...blobs, ...commits]),
    commits.length > 0 && readGit(repository, args, { input: toInputLines(commits), expect: [128] }),
  ]);
  return [...blobs, ...commits].every((id) => sizes.has(id)) && (!history || history.code === 0);
}

/** Gives Git back those of the objects that it has pruned. Says whether it has them all now. */
export async function unpackMissing(
  repository: Repository,
  owners: readonly string[],
  wanted: Objects,
): Promise<boolean> {
  if (await hasAll(repository, wanted)) return true;
  const find = storedFiles(repository, 'kept');
  const present = await readObjectSizes(repository, wanted.blobs);
  const asFiles = wanted.blobs.flatMap((id) => (!present.has(id) && find(id)?.path) || []);
  const streaming = { 'core.bigFileThreshold': '16m' };
  if (asFiles.length > 0)
    await readGit(repository, ['hash-object', '-w', '--no-filters', '--stdin-paths'], {
      input: toInputLines(asFiles),
      config: streaming,
    });

  const own = new Set(
    owners.flatMap((owner) => listRetained(repository, owner)).filter((name) => name.endsWith('.pack')),
  );
  // What an entry kept may rest on commits that another entry has taken away since.
  for (const packs of [own, new Set(listPacks(repository)).difference(own)]) {
    for (const { path } of [...packs].flatMap((name) => find(name) ?? []))
      await readGit(repository, ['unpack-objects', '-q'], {
        input: createReadStream(path),
        config: streaming,
        expect: [1, 128],
      });
    if (await hasAll(repository, wanted)) return true;
  }
  return false;
}
