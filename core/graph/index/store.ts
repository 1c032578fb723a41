import { existsSync, lstatSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { crc32 } from 'node:zlib';
import { isSqliteBusy } from '../../git/lock';
import type { Repository } from '../../git/repository';
import type { Parsed } from '../parse/parsed';

/** Raise it when the tables, the facts or their summary change. */
const formatVersion = 2;
const spareRows = 5000;

const tables = `
  CREATE TABLE IF NOT EXISTS origin (mark TEXT NOT NULL);
  CREATE TABLE IF NOT EXISTS entry (key TEXT PRIMARY KEY, json TEXT NOT NULL, packed BLOB NOT NULL, checksum INTEGER NOT NULL)`;

interface Row {
  json: string;
  packed: Uint8Array;
}

const checksumOf = (key: string, { json, packed }: Row) =>
  packed.length > 0 ? crc32(packed, crc32(key + json)) : crc32(key + json);

/**
 * What was parsed, by content. It is only a cache: one that is damaged, of another version or copied from
 * elsewhere is thrown away, and when none can be kept the graph is built without it.
 */
export class Store {
  readonly #folder: string;
  readonly #file: string;

  constructor({ storeDir }: Repository) {
    this.#folder = join(storeDir, 'cache');
    this.#file = join(this.#folder, 'graph.sqlite');
  }

  readParsed(keys: readonly string[]): Map<string, Parsed> {
    return new Map(
      this.#read(keys).map(([key, { json, packed }]) => [key, { summary: JSON.parse(json), packed }]),
    );
  }

  writeParsed(entries: readonly [string, Parsed][]): void {
    this.#write(
      entries.map(([key, { summary, packed }]) => [key, { json: JSON.stringify(summary), packed }]),
    );
  }

  readNote<Note>(key: string): Note | undefined {
    return this.#read([key]).map(([, { json }]) => JSON.parse(json))[0];
  }

  writeNote(key: string, note: unknown): void {
    this.#write([[key, { json: JSON.stringify(note), packed: new Uint8Array() }]]);
  }

  /** Drops the oldest of what is not in use, once there is much more of that. */
  prune(inUse: ReadonlySet<string>): void {
    if (inUse.size === 0) return;
    this.#use((database) => {
      const excess = Number(database.prepare('SELECT count(*) AS n FROM entry').get()?.n) - 2 * inUse.size;
      if (excess < spareRows) return;
      const keys = database.prepare('SELECT key FROM entry ORDER BY rowid').all();
      const unused = keys.map(({ key }) => String(key)).filter((key) => !inUse.has(key));
      database
        .prepare('DELETE FROM entry WHERE key IN (SELECT value FROM json_each(?))')
        .run(JSON.stringify(unused.slice(0, excess)));
    });
  }

  clear(): void {
    if (this.#prepareFolder()) this.#remove();
  }

  #remove(): void {
    for (const suffix of ['', '-journal', '-wal', '-shm'])
      rmSync(this.#file + suffix, { force: true, recursive: true });
  }

  #read(keys: readonly string[]): [string, Row][] {
    const found = (database: DatabaseSync) => {
      const select = database.prepare('SELECT json, packed, checksum FROM entry WHERE key = ?');
      return keys.flatMap((key): [string, Row][] => {
        const row = select.get(key) as (Row & { checksum: number }) | undefined;
        return row && row.checksum === checksumOf(key, row) ? [[key, row]] : [];
      });
    };
    return (keys.length > 0 && existsSync(this.#file) && this.#use(found)) || [];
  }

  #write(rows: readonly [string, Row][]): void {
    if (rows.length === 0) return;
    this.#use((database) => {
      const insert = database.prepare("INSERT OR REPLACE INTO entry VALUES (?, ?, coalesce(?, x''), ?)");
      for (const [key, row] of rows) insert.run(key, row.json, row.packed, checksumOf(key, row));
    }, 'IMMEDIATE');
  }

  /** Opened for each use, so that another process may replace the file at any time. */
  #use<Result>(work: (database: DatabaseSync) => Result, mode = 'DEFERRED'): Result | undefined {
    for (let attempt = 0; attempt < 2; attempt++) {
      let database: DatabaseSync | undefined;
      try {
        if (!this.#prepareFolder()) return undefined;
        if (attempt > 0) this.#remove();
        database = new DatabaseSync(this.#file, { timeout: 5000 });
        this.#checkOrigin(database);
        database.exec(`BEGIN ${mode}`);
        const result = work(database);
        database.exec('COMMIT');
        return result;
      } catch (error) {
        if (isSqliteBusy(error)) return undefined;
      } finally {
        database?.close();
      }
    }
    return undefined;
  }

  /** A link left by an archive must not lead a write elsewhere. */
  #prepareFolder(): boolean {
    for (const folder of [join(this.#folder, '..'), this.#folder]) {
      const found = lstatSync(folder, { throwIfNoEntry: false });
      if (!found) mkdirSync(folder, { recursive: true });
      else if (!found.isDirectory()) return false;
    }
    if (lstatSync(this.#file, { throwIfNoEntry: false })?.isFile() === false) this.#remove();
    return true;
  }

  /** A copy has another inode, so an index that came with a stranger's archive is never believed. */
  #checkOrigin(database: DatabaseSync): void {
    const mark = `${formatVersion} ${lstatSync(this.#file, { bigint: true }).ino} ${this.#file}`;
    database.exec('PRAGMA trusted_schema = OFF; PRAGMA synchronous = OFF');
    if (!database.prepare('SELECT 1 FROM sqlite_schema').get()) {
      database.exec(`BEGIN IMMEDIATE; ${tables}`);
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
