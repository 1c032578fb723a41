import { existsSync, lstatSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { DatabaseSync, type StatementSync } from 'node:sqlite';
import { prepareStoreFile } from '../../git/files/store-folder';
import { isSqliteBusy } from '../../git/lock';
import type { Repository } from '../../git/repository';
import { unlessUnusable } from '../../settings/stored-file';
import { memoize } from '../resolve/memoize';

/** Raise this when the tables, the stored JSON, the facts, their summary or the rules of masking change. */
const formatVersion = 20;

const tables = `
  CREATE TABLE IF NOT EXISTS origin (mark TEXT NOT NULL);
  CREATE TABLE IF NOT EXISTS entry (key TEXT PRIMARY KEY, json TEXT NOT NULL, packed BLOB NOT NULL, checksum INTEGER NOT NULL)`;

type Prepare = (sql: string) => StatementSync;

/**
 * The SQLite file behind the store. A file that is damaged, has another version or was copied from elsewhere
 * is deleted and recreated.
 */
export class StoreFile {
  readonly #repository: Repository;
  readonly #file: string;
  #open: { database: DatabaseSync; prepare: Prepare } | undefined;

  constructor(repository: Repository, fileName: string) {
    this.#repository = repository;
    this.#file = join(repository.storeDir, 'cache', fileName);
  }

  /** Runs a read transaction. Returns `undefined` if the file is missing or cannot be used. */
  read<Result>(work: (prepare: Prepare) => Result): Result | undefined {
    return this.#open || existsSync(this.#file) ? this.#use(work, 'DEFERRED')?.result : undefined;
  }

  /** Runs a write transaction, and returns whether it was committed. */
  write(work: (prepare: Prepare) => unknown): boolean {
    return this.#use(work, 'IMMEDIATE') !== undefined;
  }

  clear(): void {
    this.#close();
    if (this.#prepareFolder()) this.#remove();
  }

  #use<Result>(work: (prepare: Prepare) => Result, mode: string): { result: Result } | undefined {
    for (let attempt = 0; attempt < 2; attempt++) {
      try {
        if (!this.#open && !this.#prepareFolder()) return undefined;
        if (attempt > 0) this.#remove();
        const { prepare } = this.#open ?? this.#connect();
        prepare(`BEGIN ${mode}`).run();
        const result = work(prepare);
        prepare('COMMIT').run();
        return { result };
      } catch (error) {
        this.#close();
        if (isSqliteBusy(error)) return undefined;
      }
    }
    return undefined;
  }

  /**
   * Opens the database, and closes it as soon as the thread is free, so that another process can replace the
   * file. Any later use opens it again.
   */
  #connect() {
    const database = new DatabaseSync(this.#file, { timeout: 5000 });
    this.#open = { database, prepare: memoize((sql: string) => database.prepare(sql)) };
    setImmediate(() => this.#close());
    this.#checkOrigin(database);
    return this.#open;
  }

  #close(): void {
    this.#open?.database.close();
    this.#open = undefined;
  }

  #remove(): void {
    for (const suffix of ['', '-journal', '-wal', '-shm'])
      rmSync(this.#file + suffix, { force: true, recursive: true });
  }

  /** Whether the file can be used. Where the store cannot be written, the index is kept in memory only. */
  #prepareFolder(): boolean {
    return (
      unlessUnusable(() => prepareStoreFile(this.#repository, ['cache'], basename(this.#file))) !== undefined
    );
  }

  /**
   * Throws unless this very file was created by this version. A copy has another inode, so an index that came
   * in an archive is never trusted.
   */
  #checkOrigin(database: DatabaseSync): void {
    const mark = `${formatVersion} ${lstatSync(this.#file, { bigint: true }).ino} ${this.#file}`;
    database.exec('PRAGMA trusted_schema = OFF; PRAGMA synchronous = OFF');
    if (!database.prepare('SELECT 1 FROM sqlite_schema').get()) {
      database.exec(`PRAGMA page_size = 16384; BEGIN IMMEDIATE; ${tables}`);
      database.prepare('INSERT INTO origin VALUES (?)').run(mark);
      database.exec('COMMIT');
    }
    const isTable = database
      .prepare("SELECT 1 FROM sqlite_schema WHERE name = 'origin' AND type = 'table'")
      .get();
    if (!isTable || database.prepare('SELECT mark FROM origin').get()?.mark !== mark)
      throw new Error('Foreign index');
  }
}
