import { join } from 'node:path';
import { type CommitObject, readCommit } from 'isomorphic-git';
import type { Commit, CommitDetails } from '../../schemas/git';
import { longestSubject } from '../read-results';
import type { Repository } from '../repository';
import { cached, readLines, withAlternates } from './access';

/** A commit with the two fields that only the library's own walks need. */
export interface StoredCommit extends CommitDetails {
  tree: string;
  /** When it was committed, by which history is ordered. */
  time: number;
}

type CommitReader = (id: string) => Promise<StoredCommit>;

export function isoDate({ timestamp, timezoneOffset }: CommitObject['author']): string {
  const local = new Date((timestamp - timezoneOffset * 60) * 1000).toJSON()?.slice(0, 19);
  const offset = new Date(Math.abs(timezoneOffset) * 60_000).toJSON()?.slice(11, 16);
  return local ? `${local}${timezoneOffset > 0 ? '-' : '+'}${offset}` : '';
}

async function parse(repository: Repository, oid: string): Promise<StoredCommit> {
  const { oid: id, commit } = await withAlternates(repository, (options) => readCommit({ ...options, oid }));
  const { author, committer, message, parent, tree } = commit;
  const [title = ''] = message.trim().split(/\n\s*\n/, 1);
  return {
    id,
    parents: parent,
    subject: title
      .slice(0, longestSubject)
      .replace(/[ \t]*\n/g, ' ')
      .trimEnd(),
    author: author.name,
    email: author.email,
    date: isoDate(author),
    message: message.trimEnd(),
    committer: committer.name,
    committerDate: isoDate(committer),
    tree,
    time: committer.timestamp,
  };
}

/** Makes a function that reads a commit by its id or its tag's. Where a shallow clone ends, a commit has no parents. */
export async function createCommitReader(
  repository: Repository,
  signal?: AbortSignal,
): Promise<CommitReader> {
  const shallow = new Set(await readLines(join(repository.commonDir, 'shallow')));
  return async (id) => {
    signal?.throwIfAborted();
    const commit = await cached(`commit ${repository.id} ${id}`, () => parse(repository, id));
    return shallow.has(commit.id) ? { ...commit, parents: [] } : commit;
  };
}

export function toCommitSummary({ id, parents, subject, author, email, date }: StoredCommit): Commit {
  return { id, parents, subject, author, email, date };
}

/** A queue of commits. The newest comes out first, and of two with the same time, the one that was added first. */
export class NewestFirst {
  readonly waiting: StoredCommit[] = [];

  add(commit: StoredCommit): void {
    this.waiting.splice(this.waiting.findLastIndex(({ time }) => time < commit.time) + 1, 0, commit);
  }

  *[Symbol.iterator]() {
    for (let next = this.waiting.pop(); next; next = this.waiting.pop()) yield next;
  }
}

/** Every commit that the tips reach, in Git's default order, which is by date. */
export async function* walk(read: CommitReader, tips: readonly string[]): AsyncGenerator<StoredCommit> {
  const queue = new NewestFirst();
  const seen = new Set<string>();
  async function reach(ids: readonly string[]) {
    for (const id of ids) {
      if (seen.has(id)) continue;
      seen.add(id);
      queue.add(await read(id));
    }
  }
  await reach(tips);
  for (const commit of queue) {
    yield commit;
    await reach(commit.parents);
  }
}

/** As `walk`, but no commit comes before one of its children, whatever their dates. */
export async function* walkChildrenFirst(read: CommitReader, tips: readonly string[]) {
  const commits = await Array.fromAsync(walk(read, tips));
  const children = new Map<string, number>();
  for (const id of commits.flatMap(({ parents }) => parents)) children.set(id, (children.get(id) ?? 0) + 1);
  const queue = new NewestFirst();
  for (const commit of commits) if (!children.has(commit.id)) queue.add(commit);
  for (const commit of queue) {
    yield commit;
    for (const id of commit.parents) {
      const left = (children.get(id) ?? 0) - 1;
      children.set(id, left);
      if (left === 0) queue.add(await read(id));
    }
  }
}

/** How many commits each of two has that the other lacks, and the newest that they share. */
export async function compareHistories(read: CommitReader, one: string, other: string) {
  const [first, second, both] = [1, 2, 3];
  const reached = new Map<string, number>();
  const queue = new NewestFirst();
  async function mark(id: string, from: number) {
    const known = reached.get(id) ?? 0;
    if ((known | from) === known) return;
    reached.set(id, known | from);
    queue.add(await read(id));
  }
  await mark(one, first);
  await mark(other, second);
  let base: string | null = null;
  let oldestApart = Infinity;
  for (const { id, parents, time } of queue) {
    const from = reached.get(id) ?? 0;
    if (from === both) base ??= id;
    else oldestApart = Math.min(oldestApart, time);
    for (const parent of parents) await mark(parent, from);
    const isSettled = (next: StoredCommit) => reached.get(next.id) === both && next.time < oldestApart;
    if (base && queue.waiting.every(isSettled)) break;
  }
  const only = (side: number) => [...reached.values()].filter((from) => from === side).length;
  return { ahead: only(first), behind: only(second), base };
}
