/*
 * The journal keeps commits, tags and staged blobs in packs of its own. A ref would also protect them from `git
 * gc`, but `git log --all` would show them and `git push --mirror` would publish them.
 */
import { createReadStream } from 'node:fs';
import { readObjectSizes } from '../git/commands/cat-file';
import { distinctIds, listRange, rangeInput } from '../git/commands/rev-list';
import { toInputLines } from '../git/formats/records';
import type { Repository } from '../git/repository';
import { readGit, streamGit } from '../git/run';
import { hasCode } from '../schemas/refusal';
import { megabyte } from './content';
import { atomically, query } from './database';
import { listPacks, listRetained, retain } from './retained-files';
import { newStoreId, storedFiles, writeStored } from './store';

/** If more commits than this leave a branch, the older ones are kept only if no default branch has them. */
const mostRemovedCommitsKept = 200;
const recentCommits = 50;
const mostRecentBytes = 32 * megabyte;
const mostUnpushedCommits = 1000;
const mostUnpushedBytes = 64 * megabyte;
/** The table of commits also lists, under these prefixes, tags and the commits that were too large to pack. */
const [tagPrefix, tooLargePrefix] = ['tag:', 'too-large:'];

/** Each commit's parents, by its id. */
type Commits = Map<string, string[]>;

class TooLarge extends Error {}

/** Passes chunks through, and throws `TooLarge` once they exceed the limit. */
async function* upTo(limit: number, chunks: AsyncIterable<Buffer>) {
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    if (bytes > limit) throw new TooLarge();
    yield chunk;
  }
}

/** Writes a pack into the store, has `owner` retain it, and returns its name. */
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
    // Large blobs are streamed, and compression is light, because a pack is rarely read.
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

/** Keeps single objects, such as staged blobs. One whose bytes the store has as a file is not packed again. */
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

async function listParents(
  repository: Repository,
  tips: readonly string[],
  without: readonly string[],
  most = -1,
): Promise<Commits> {
  const flags = ['--parents', `--max-count=${most}`];
  const lines = await listRange(repository, { tips: tips.toSorted(), without: without.toSorted(), flags });
  return new Map(lines.map((line) => line.split(' ')).map(([id = '', ...parents]) => [id, parents]));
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

/**
 * Has `owner` retain packs with these commits, reusing packs that exist. Without `isWhole`, large blobs are left
 * out.
 */
async function packCommits(repository: Repository, owner: string, commits: Commits, isWhole: boolean) {
  const known = [...commits.keys()].map((id) => packOf(repository, id, isWhole));
  const packs = known.filter((pack) => pack !== undefined);
  const isComplete = packs.length === commits.size;
  if (packs.length > 0 && (isComplete || !isWhole)) retain(repository, owner, packs);
  if (isComplete) return;

  const wanted = new Set([...commits.keys()].filter((_, index) => isWhole || known[index] === undefined));
  const boundary = new Set([...wanted].flatMap((id) => commits.get(id) ?? [])).difference(wanted);
  const args = ['--revs', '--missing=allow-promisor', ...(isWhole ? [] : ['--filter=blob:limit=1m'])];
  const input = rangeInput([...wanted], [...boundary]);
  const pack = await writePack(repository, owner, args, input, isWhole ? Infinity : mostRecentBytes).catch(
    (error) =>
      // These commits are still on a branch, so they can do without a pack. Recording that avoids a retry at each
      // write.
      !isWhole && (error instanceof TooLarge || hasCode(error, 'git_failed')) ? '' : Promise.reject(error),
  );
  atomically(repository, () => {
    for (const id of wanted)
      query(repository, 'REPLACE INTO commits VALUES (?, ?, ?)', id, pack, Number(isWhole));
  });
}

/** Keeps the commits that `tips` reach and `staying` do not, with all their files. */
export async function keepRemovedCommits(
  repository: Repository,
  owner: string,
  { tips, staying, defaultBranches }: Record<'tips' | 'staying' | 'defaultBranches', readonly string[]>,
): Promise<void> {
  const leaving = tips.filter((id) => !staying.includes(id));
  const newest = await listParents(repository, leaving, staying, mostRemovedCommitsKept);
  await packCommits(repository, owner, newest, true);
  if (newest.size === mostRemovedCommitsKept)
    await packCommits(
      repository,
      owner,
      await listParents(repository, leaving, [...staying, ...defaultBranches]),
      true,
    );
}

/**
 * Keeps the latest commits that are still on a branch, without their large files. An entry's own commits cannot be
 * restored without these, which may later be rewritten or dropped in a terminal.
 */
export async function keepRecentCommits(repository: Repository, owner: string, tips: readonly string[]) {
  await packCommits(repository, owner, await listParents(repository, tips, [], recentCommits), false);
}

/** Adds every descendant of `some` among the commits. A pack cannot hold a commit and leave out one made on it. */
function withDescendants(commits: Commits, some: readonly string[]): Set<string> {
  const children = Map.groupBy(
    [...commits].flatMap(([id, parents]) => parents.map((parent) => ({ id, parent }))),
    ({ parent }) => parent,
  );
  const found = new Set(some);
  for (const parent of found) for (const { id } of children.get(parent) ?? []) found.add(id);
  return found;
}

/** Packs the newest of the wanted commits that fit in one pack, and notes that the others were too large. */
async function packNewest(
  repository: Repository,
  owner: string,
  commits: Commits,
  wanted: readonly string[],
) {
  const note = (key: string, pack: string) =>
    query(repository, 'REPLACE INTO commits VALUES (?, ?, 1)', key, pack);
  for (let count = wanted.length; ; count = Math.min(count - 1, Math.ceil(count / 8))) {
    const packed = withDescendants(commits, wanted.slice(0, count));
    const boundary = new Set([...packed].flatMap((id) => commits.get(id) ?? [])).difference(packed);
    try {
      const input = rangeInput([...packed], [...boundary]);
      const args = ['--revs', '--missing=allow-promisor'];
      const pack = count > 0 ? await writePack(repository, owner, args, input, mostUnpushedBytes) : '';
      return atomically(repository, () => {
        for (const id of packed) note(id, pack);
        for (const id of wanted) if (!packed.has(id)) note(tooLargePrefix + id, '');
      });
    } catch (error) {
      if (!(error instanceof TooLarge)) throw error;
    }
  }
}

/**
 * Keeps the commits that `tips` reach and `pushed` do not, and the objects of these tags, before anything removes them.
 * It packs only what no pack has yet. `isComplete` is false if there were too many commits, or too large ones,
 * among those that `withoutTags` reach.
 */
export async function keepUnpushed(
  repository: Repository,
  owner: string,
  { tips, withoutTags, pushed, tags }: Record<'tips' | 'withoutTags' | 'pushed' | 'tags', readonly string[]>,
): Promise<{ packs: string[]; isComplete: boolean }> {
  const commits = await listParents(repository, tips, pushed, mostUnpushedCommits);
  const find = (key: string) => packOf(repository, key, true);
  const wanted = [...commits.keys()].filter((id) => !find(id) && find(tooLargePrefix + id) === undefined);
  if (wanted.length > 0) await packNewest(repository, owner, commits, wanted);
  const newTags = tags.filter((id) => !find(tagPrefix + id));
  if (newTags.length > 0) {
    const pack = await writePack(repository, owner, [], toInputLines(newTags));
    atomically(repository, () => {
      for (const id of newTags)
        query(repository, 'REPLACE INTO commits VALUES (?, ?, 1)', tagPrefix + id, pack);
    });
  }
  const found = [...commits.keys(), ...tags.map((id) => tagPrefix + id)].map(find);
  const packs = distinctIds(found);
  retain(repository, owner, packs);
  // No ref says that a tag is on a remote, and a clone can bring a long history that only its tags have.
  const own =
    commits.size < mostUnpushedCommits && found.every(Boolean)
      ? commits
      : await listParents(repository, withoutTags, pushed, mostUnpushedCommits);
  return { packs, isComplete: own.size < mostUnpushedCommits && own.keys().every(find) };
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

/** Gives Git back any of these objects that it has pruned, and returns whether it now has them all. */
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
  // An entry's commits may have parents that only another entry's packs still hold.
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
