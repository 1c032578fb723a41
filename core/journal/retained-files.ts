/*
 * A file stays in `kept/` for as long as an owner retains it. An owner is a journal entry, or a working tree's
 * cache or latest record.
 */
import { readdirSync } from 'node:fs';
import type { Repository } from '../git/repository';
import { atomically, databaseName, query, queryColumn, readMetadata, writeMetadata } from './database';
import { listStored, removeStored, storedFiles } from './store';

/** A kept file is named by a blob id, is a pack of Git objects, or is one blob compressed against another. */
const keptName = /^[0-9a-f]+(?:\.pack|\.[0-9a-f]+\.zst)?$/;

/** Returns the content id of a kept file, and of its base if it is compressed. */
export function idsInName(name: string): { id: string; base: string | undefined } {
  const [id = '', base, suffix] = name.split('.');
  return { id, base: suffix === 'zst' ? base : undefined };
}

export function keptBytes(repository: Repository): number {
  return Number(readMetadata(repository, 'bytes') ?? 0);
}

export function listRetained(repository: Repository, owner: string): string[] {
  return queryColumn(repository, 'SELECT name FROM retained WHERE owner = ?', owner).filter((name) =>
    keptName.test(name),
  );
}

export function listPacks(repository: Repository): string[] {
  return queryColumn(repository, "SELECT name FROM kept WHERE name LIKE '%.pack'").filter((name) =>
    keptName.test(name),
  );
}

/** Adds files to those that an owner retains. A name that the store lacks is skipped. */
export function retain(repository: Repository, owner: string, names: Iterable<string>): void {
  const find = storedFiles(repository, 'kept');
  atomically(repository, () => {
    let bytes = keptBytes(repository);
    for (const name of new Set(names)) {
      const size = find(name)?.stats.size;
      if (size === undefined) continue;
      if (query(repository, 'INSERT OR IGNORE INTO kept VALUES (?, ?) RETURNING 1', name, size)[0])
        bytes += size;
      query(repository, 'INSERT OR IGNORE INTO retained VALUES (?, ?)', owner, name);
    }
    writeMetadata(repository, 'bytes', bytes);
  });
}

/**
 * Makes these the only files that each owner retains, atomically with `write`, and then deletes the files that nobody
 * retains. A kill in between leaves spare files, and never an entry without its files.
 */
export function retainEach(
  repository: Repository,
  owners: ReadonlyMap<string, Iterable<string>>,
  write = () => {},
): void {
  const unneeded = atomically(repository, () => {
    write();
    const released = new Set<string>();
    for (const [owner, names] of owners) {
      const [wanted, retained] = [new Set(names), new Set(listRetained(repository, owner))];
      retain(repository, owner, wanted.difference(retained));
      for (const name of retained.difference(wanted)) {
        query(repository, 'DELETE FROM retained WHERE owner = ? AND name = ?', owner, name);
        released.add(name);
      }
    }
    let bytes = keptBytes(repository);
    const freed = [...released].filter((name) => {
      if (query(repository, 'SELECT 1 FROM retained WHERE name = ? LIMIT 1', name)[0]) return false;
      bytes -= Number(
        query(repository, 'DELETE FROM kept WHERE name = ? RETURNING bytes', name)[0]?.bytes ?? 0,
      );
      query(repository, 'DELETE FROM commits WHERE pack = ?', name);
      return true;
    });
    writeMetadata(repository, 'bytes', bytes);
    return freed;
  });
  removeStored(repository, 'kept', unneeded);
}

/** As `retainEach`, for one owner. */
export function retainOnly(
  repository: Repository,
  owner: string,
  names: Iterable<string>,
  write?: () => void,
) {
  retainEach(repository, new Map([[owner, names]]), write);
}

/** Deletes the files that a failed or killed write left in the store, unless a damaged journal may need them. */
export function removeUnretained(repository: Repository): void {
  const mayBeNeeded = readdirSync(repository.storeDir).some((name) =>
    name.startsWith(`${databaseName}.damaged`),
  );
  const known = new Set(queryColumn(repository, 'SELECT name FROM kept'));
  const unretained = listStored(repository, 'kept').filter((name) =>
    mayBeNeeded ? !keptName.test(name) : !known.has(name),
  );
  removeStored(repository, 'kept', unretained);
}
