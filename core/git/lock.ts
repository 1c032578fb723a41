import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { setTimeout as pause } from 'node:timers/promises';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { prepareStoreFile } from './files/store-folder';
import { whyReadOnly } from './programs/restriction';
import type { GitFolder, Repository } from './repository';

declare const held: unique symbol;

/** Proof that no other GitManager process is writing. Only this file makes one. */
export interface WriteLock<Folder extends GitFolder = Repository> {
  readonly repository: Folder;
  readonly [held]: true;
}

const retryMs = 25;
const quietWaitMs = 1000;
const longestWaitMs = 20_000;
const sqliteBusy = 5;
const queues = new Map<string, Promise<unknown>>();

function requireWritable(folder: GitFolder): void {
  const refusal = whyReadOnly(folder);
  if (refusal) throw refusal;
}

export function isSqliteBusy(error: unknown): boolean {
  return error instanceof Error && 'errcode' in error && error.errcode === sqliteBusy;
}

/**
 * Locks a file in the store, or gives `null` if it is taken. Every platform releases SQLite's lock when its
 * process dies.
 */
export function tryLockFile(repository: Repository, folders: readonly string[], name: string) {
  const file = prepareStoreFile(repository, folders, name);
  if (statSync(file, { throwIfNoEntry: false })?.size) rmSync(file, { force: true });
  const database = new DatabaseSync(file);
  try {
    database.exec('PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE');
    return database;
  } catch (error) {
    database.close();
    if (isSqliteBusy(error)) return null;
    throw error;
  }
}

function tryLock(repository: Repository): DatabaseSync | null {
  return tryLockFile(repository, [], 'lock');
}

async function runAndUnlock<T>(
  database: DatabaseSync,
  repository: Repository,
  work: (lock: WriteLock) => Promise<T>,
) {
  try {
    return await work({ repository } as WriteLock);
  } finally {
    database.close();
  }
}

export interface LockOptions {
  signal?: AbortSignal | undefined;
  /** Is called once, if the wait for another process is long. */
  onProgress?: ((text: string) => void) | undefined;
}

async function waitForLock(
  repository: Repository,
  { signal, onProgress }: LockOptions,
): Promise<DatabaseSync> {
  for (let waited = 0; waited < longestWaitMs; waited += retryMs) {
    signal?.throwIfAborted();
    const database = tryLock(repository);
    if (database) return database;
    if (waited === quietWaitMs)
      onProgress?.('Waiting for another GitManager process to finish its change…\n');
    await pause(retryMs);
  }
  throw new Refusal(
    'busy',
    msg`Another process holds the lock ${join(repository.storeDir, 'lock')}, so nothing was changed.`,
    msg`Let the other change finish, or cancel it. If there is none, this drive cannot lock files, as on a WSL or network share: run GitManager on the system that holds the repository.`,
  );
}

/** Runs `work` alone among all GitManager processes, after this process's earlier writes. Not re-entrant. */
export async function withWriteLock<T>(
  repository: Repository,
  work: (lock: WriteLock) => Promise<T>,
  options: LockOptions = {},
): Promise<T> {
  requireWritable(repository);
  const run = async () => runAndUnlock(await waitForLock(repository, options), repository, work);
  const result = (queues.get(repository.storeDir) ?? Promise.resolve()).then(run, run);
  queues.set(repository.storeDir, result);
  return result;
}

/** Settles when every write that this process has begun or queued has ended. */
export function waitForWrites(): Promise<unknown> {
  return Promise.allSettled(queues.values());
}

/** Runs `work` under the lock if it is free now. Gives `undefined` if some process is writing. */
export async function tryWithWriteLock<T>(repository: Repository, work: (lock: WriteLock) => Promise<T>) {
  const database = tryLock(repository);
  return database ? runAndUnlock(database, repository, work) : undefined;
}

/**
 * For writes that cannot collide with a plan: `init` and `clone`, where there is no repository yet, and
 * `fetch`, which moves only remote-tracking refs and must not hold up a commit while the network is slow.
 */
export function withoutLock(folder: GitFolder): WriteLock<GitFolder> {
  requireWritable(folder);
  return { repository: folder } as WriteLock<GitFolder>;
}
