import { crc32 } from 'node:zlib';
import type { Repository } from '../../git/repository';
import type { Parsed } from '../parse/parsed';
import { StoreFile } from './store-file';
import { WeakValues } from './weak-values';

const spareRows = 5000;

/** The store no longer has what a graph was made from: it was deleted, damaged or pruned meanwhile. */
export class LostFromStore extends Error {}

interface Row {
  json: string;
  packed: Uint8Array;
}

const checksumOf = (key: string, { json, packed }: Row) =>
  packed.length > 0 ? crc32(packed, crc32(key + json)) : crc32(key + json);

/**
 * What was parsed, by content, and notes on it. It is only a cache: a row that is damaged counts as missing, and
 * what cannot be written is held in memory.
 */
export class Store {
  readonly #file: StoreFile;
  readonly #held = new Map<string, Row>();
  readonly #opened = new WeakValues<Parsed>();
  #holdsAll = false;

  constructor(repository: Repository) {
    this.#file = new StoreFile(repository);
  }

  /** For a file that keeps losing rows, as on a full disk. */
  holdAllInMemory(): void {
    this.#holdsAll = true;
  }

  /** Quicker than reading them, and blind to damage. */
  countMissing(keys: readonly string[]): number {
    const notHeld = keys.filter((key) => !this.#held.has(key));
    const count = 'SELECT count(*) AS n FROM json_each(?) WHERE value NOT IN (SELECT key FROM entry)';
    return (
      this.#file.read((prepare) => Number(prepare(count).get(JSON.stringify(notHeld))?.n)) ?? notHeld.length
    );
  }

  readParsed(keys: readonly string[]): Map<string, Parsed> {
    const rows = this.#read(keys);
    if (this.#holdsAll) this.#hold(rows);
    return new Map(rows.map(([key, { json, packed }]) => [key, { summary: JSON.parse(json), packed }]));
  }

  /** For a content that is known to be stored. Graphs get the same object, and so unpack it once. */
  readonly open = (key: string): Parsed =>
    this.#opened.get(key, () => {
      const parsed = this.readParsed([key]).get(key);
      if (!parsed) throw new LostFromStore(`The index lost ${key}.`);
      return parsed;
    });

  writeParsed(entries: readonly [string, Parsed][]): void {
    const rows = entries.map(([key, { summary, packed }]): [string, Row] => [
      key,
      { json: JSON.stringify(summary), packed },
    ]);
    if (!this.#write(rows) || this.#holdsAll) this.#hold(rows);
  }

  readNote<Note>(key: string): Note | undefined {
    return this.#read([key]).map(([, { json }]) => JSON.parse(json))[0];
  }

  writeNote(key: string, note: unknown): void {
    this.#write([[key, { json: JSON.stringify(note), packed: new Uint8Array() }]]);
  }

  /** Drops the oldest of what is not in use, once there is much more of that. */
  prune(countInUse: number, keysInUse: () => Iterable<string>): void {
    if (countInUse === 0) return;
    const count = this.#file.read((prepare) => Number(prepare('SELECT count(*) AS n FROM entry').get()?.n));
    const excess = (count ?? 0) - 2 * countInUse;
    if (excess < spareRows) return;
    const oldest = 'SELECT rowid FROM entry WHERE key NOT IN (SELECT value FROM json_each(?)) ORDER BY rowid';
    this.#file.write((prepare) =>
      prepare(`DELETE FROM entry WHERE rowid IN (${oldest} LIMIT ?)`).run(
        JSON.stringify([...keysInUse()]),
        excess,
      ),
    );
  }

  clear(): void {
    this.#file.clear();
  }

  #hold(rows: readonly [string, Row][]): void {
    for (const [key, row] of rows) this.#held.set(key, row);
  }

  #read(keys: readonly string[]): [string, Row][] {
    const notHeld = keys.filter((key) => !this.#held.has(key));
    const stored =
      notHeld.length > 0 &&
      this.#file.read((prepare) => {
        const select = prepare('SELECT json, packed, checksum FROM entry WHERE key = ?');
        return notHeld.flatMap((key): [string, Row][] => {
          const row = select.get(key) as (Row & { checksum: number }) | undefined;
          return row && row.checksum === checksumOf(key, row) ? [[key, row]] : [];
        });
      });
    const held = keys.flatMap((key): [string, Row][] => {
      const row = this.#held.get(key);
      return row ? [[key, row]] : [];
    });
    return held.concat(stored || []);
  }

  #write(rows: readonly [string, Row][]): boolean {
    return (
      rows.length === 0 ||
      this.#file.write((prepare) => {
        const insert = prepare("INSERT OR REPLACE INTO entry VALUES (?, ?, coalesce(?, x''), ?)");
        for (const [key, row] of rows) insert.run(key, row.json, row.packed, checksumOf(key, row));
      })
    );
  }
}
