/*
 * A list of the files that an operation should touch can be wrong, and a hook may touch any. So the uncommitted
 * files that are not in the way are saved too, and those that did change then become part of the entry.
 */
import { z } from 'zod';
import { listConvertedFiles } from '../git/commands/converted-files';
import { entryId, isSubmodule, readTreeEntries } from '../git/commands/diff-tree';
import { resolvedEntry } from '../git/commands/index-state';
import { isWorkPath } from '../git/files/work-paths';
import type { Repository } from '../git/repository';
import { mayBeGarbled } from '../schemas/paths';
import { hasCode } from '../schemas/refusal';
import { type Checkpoint, changedPaths } from './checkpoint';
import { largeFileBytes, megabyte } from './content';
import { readNote, writeNote } from './database';
import { Disk, inTurns } from './disk';
import { worktreeKey } from './entries';
import { holdOnly } from './holds';
import { readFile } from './read-files';
import { type FileState, type Files, filesSchema, isSameFile, rawFiles } from './state';
import { fromJson, toJson } from './store';
import type { Transaction } from './transaction';

const largestIgnoredFile = megabyte;
/** Git itself leaves an untracked file alone, so without a hook a whole tree of them is not worth reading. */
const mostUntrackedWithoutHooks = 2000;
/** A file that was written this shortly before it was read may be written again with no change to its stamp. */
const settleMs = 2000;
/** A file system's clock runs a little behind the process's. */
const clockSlackMs = 20;

const cacheSchema = z.object({ files: filesSchema, stamps: z.array(z.tuple([z.string(), z.string()])) });
export const cachePrefix = 'bystanders:';

function cacheName(repository: Repository): string {
  return cachePrefix + worktreeKey(repository);
}

async function choose(repository: Repository, now: Checkpoint, hooksMayRun: boolean, signal?: AbortSignal) {
  const disk = new Disk(repository.root);
  const isUpTo = (limit: number) => (path: string) => (disk.file(path)?.size ?? 0) <= limit;
  const others = () => [...now.untracked, ...now.ignored.filter(isUpTo(largestIgnoredFile))];
  if (hooksMayRun)
    return [...changedPaths(now), ...others(), ...(await listConvertedFiles(repository, now.config, signal))];
  const areFew = now.untracked.length + now.ignored.length <= mostUntrackedWithoutHooks;
  return [...changedPaths(now), ...(areFew ? others() : [])].filter(isUpTo(largeFileBytes(repository)));
}

export interface Bystanders {
  files: Files;
  stamps: Map<string, string>;
}

/** Reads the uncommitted files besides `inTheWay`. One that is as the last write saw it is not read again. */
export async function readBystanders(
  repository: Repository,
  now: Checkpoint,
  {
    inTheWay,
    hooksMayRun,
    signal,
  }: { inTheWay: Files; hooksMayRun: boolean; signal?: AbortSignal | undefined },
): Promise<Bystanders> {
  const cache = fromJson(cacheSchema, readNote(repository, cacheName(repository)));
  const known = new Map(cache?.stamps);
  const disk = new Disk(repository.root);
  const found: Bystanders = { files: new Map(), stamps: new Map() };
  for await (const path of inTurns(new Set(await choose(repository, now, hooksMayRun, signal)), signal)) {
    if (inTheWay.has(path) || !isWorkPath(path) || mayBeGarbled(path)) continue;
    try {
      if (disk.stat(path)?.isDirectory()) continue;
      const stamp = disk.stamp(path);
      const cached = known.get(path) === stamp && cache?.files.get(path);
      found.files.set(path, cached || (await readFile(repository, disk, path)));
      found.stamps.set(path, stamp);
    } catch (error) {
      // A hook has our rights, and could not read or change this file either.
      if (!hasCode(error, 'EACCES', 'EPERM', 'EBUSY', 'ENOENT')) throw error;
    }
  }
  return found;
}

/** Keeps the bystanders' content for the next write, which then copies only what has changed. */
export function cacheBystanders(repository: Repository, { files, stamps }: Bystanders, readAt: number): void {
  const disk = new Disk(repository.root);
  const settled = new Map(
    rawFiles(files).filter(([path]) => (disk.file(path)?.ctimeMs ?? Infinity) < readAt - settleMs),
  );
  const text = toJson({
    files: settled,
    stamps: [...settled.keys()].map((path) => [path, stamps.get(path)]),
  });
  const name = cacheName(repository);
  if (text === readNote(repository, name)) return;
  holdOnly(
    repository,
    name,
    settled.values().map(({ id }) => id),
    () => writeNote(repository, name, text),
  );
}

/** Makes the files that changed while a hook could run part of the snapshot, as they were before. */
export async function adoptHookedFiles(
  { repository, snapshot, watch }: Transaction,
  now: Checkpoint,
  rewritten: readonly string[],
) {
  if (!watch?.hooksMayRun) return;
  const disk = new Disk(repository.root);
  const adopt = (path: string, file: FileState) => {
    snapshot.files.set(path, file);
    snapshot.bystanders.delete(path);
    snapshot.hooked.push(path);
  };
  for await (const [path, file] of inTurns([...snapshot.bystanders])) {
    if (disk.stamp(path) === watch.bystanders.get(path)) continue;
    if (!isSameFile(file, await readFile(repository, disk, path))) adopt(path, file);
  }

  const wasClean = (path: string) =>
    !snapshot.files.has(path) &&
    !snapshot.bystanders.has(path) &&
    !watch.unstaged.has(path) &&
    !snapshot.flags.has(path);
  const isFresh = (path: string) => (disk.file(path)?.ctimeMs ?? Infinity) >= watch.since - clockSlackMs;
  const touched = [...new Set([...changedPaths(now), ...rewritten])].filter(
    (path) => wasClean(path) && isFresh(path),
  );
  const committed = await readTreeEntries(repository, snapshot.head.commit, touched);
  for (const path of touched) {
    const stages = snapshot.staged.get(path)?.stages;
    const entry = stages ? resolvedEntry(stages) : committed.get(path);
    if (!entry || isSubmodule(entry)) continue;
    const current = await readFile(repository, disk, path);
    if (!('id' in current) || current.id !== entryId(entry)) adopt(path, { kind: 'checkout', entry });
  }
}
