import { crc32 } from 'node:zlib';
import type { Repository } from '../../git/repository';
import type { ParsedFile } from '../parse/parsed';
import { StoreFile } from './store-file';
import { WeakValues } from './weak-values';

const spareRows = 5000;
const recentFiles = 250;
/** Parse results are written in batches. Quitting loses at most one, so it is limited in size and in age. */
const mostUnsaved = { files: 200, milliseconds: 500 };

/**
 * Thrown when the store no longer has a row that a graph depends on, because it was deleted, damaged or
 * pruned.
 */
export class MissingFromStore extends Error {}

interface Packed {
  summary: unknown;
  packed: Uint8Array;
}

interface StoreRow {
  json: string;
  packed: Uint8Array;
}

const checksumOf = (key: string, { json, packed }: StoreRow) =>
  packed.length > 0 ? crc32(packed, crc32(json, crc32(key))) : crc32(json, crc32(key));

/**
 * Stores parse results by content hash, and small JSON values by key. It is only a cache: a damaged row
 * counts as missing, and a parse result that cannot be written is kept in memory.
 */
export class IndexStore<Parsed extends Packed = ParsedFile> {
  readonly #file: StoreFile;
  readonly #inMemory = new Map<string, StoreRow>();
  readonly #opened = new WeakValues<Parsed>();
  /** The results that were opened last, and those before them. They are held so that the next graph finds them unpacked. */
  #recent: [Set<Parsed>, Set<Parsed>] = [new Set(), new Set()];
  readonly #unsaved = new Map<string, Parsed>();
  readonly #parsing = new Map<string, Promise<Parsed>>();
  #keepsAllInMemory = false;
  /** When the oldest unsaved result was parsed. */
  #unsavedSince = 0;

  constructor(repository: Repository, fileName = 'graph.sqlite') {
    this.#file = new StoreFile(repository, fileName);
  }

  /**
   * Keeps every parse result in memory from now on. This is for a database that keeps losing rows, as on a
   * full disk.
   */
  keepAllInMemory(): void {
    this.#keepsAllInMemory = true;
  }

  /** Counts the keys that have no row. It is faster than reading them, but does not detect damage. */
  countMissing(keys: readonly string[]): number {
    const notHeld = keys.filter((key) => !this.#inMemory.has(key));
    const count = 'SELECT count(*) AS n FROM json_each(?) WHERE value NOT IN (SELECT key FROM entry)';
    return (
      this.#file.read((prepare) => Number(prepare(count).get(JSON.stringify(notHeld))?.n)) ?? notHeld.length
    );
  }

  readParsed<Row extends Packed = Parsed>(keys: readonly string[]): Map<string, Row> {
    const rows = this.#read(keys);
    if (this.#keepsAllInMemory) this.#keepInMemory(rows);
    return new Map(
      rows.map(([key, { json, packed }]) => [key, { summary: JSON.parse(json), packed } as Row]),
    );
  }

  /**
   * Returns a parse result, which must be in the store unless `parse` is given. All graphs get the same object, so it
   * is unpacked only once.
   */
  readonly open = (key: string, parse?: () => Parsed): Parsed => {
    const opened = this.#opened.get(key, () => {
      const parsed = this.readParsed([key]).get(key) ?? (parse && this.#saveLater(key, parse()));
      if (!parsed) throw new MissingFromStore(`The index lost ${key}.`);
      return parsed;
    });
    if (this.#recent[0].add(opened).size === recentFiles) this.#recent = [new Set(), this.#recent[0]];
    return opened;
  };

  /** Parses a file and keeps the result, unless another query has parsed it meanwhile or is parsing it now. */
  async parseOnce(key: string, parse: () => Promise<Parsed>): Promise<Parsed> {
    const known = this.#parsing.get(key) ?? this.#unsaved.get(key) ?? this.readParsed([key]).get(key);
    if (known) return known;
    const parsing = parse()
      .then((parsed) => this.#saveLater(key, parsed))
      .finally(() => this.#parsing.delete(key));
    this.#parsing.set(key, parsing);
    return parsing;
  }

  /** Writes the results that `open` and `parseOnce` have parsed. */
  flush(): void {
    const entries = [...this.#unsaved];
    this.#unsaved.clear();
    this.writeParsed(entries);
  }

  #saveLater(key: string, parsed: Parsed): Parsed {
    const now = performance.now();
    if (this.#unsaved.size === 0) this.#unsavedSince = now;
    const { size } = this.#unsaved.set(key, parsed);
    if (size === mostUnsaved.files || now - this.#unsavedSince >= mostUnsaved.milliseconds) this.flush();
    return parsed;
  }

  writeParsed(entries: readonly [string, Packed][]): void {
    const rows = entries.map(([key, { summary, packed }]): [string, StoreRow] => [
      key,
      { json: JSON.stringify(summary), packed },
    ]);
    if (!this.#write(rows) || this.#keepsAllInMemory) this.#keepInMemory(rows);
  }

  readJson<Note>(key: string): Note | undefined {
    return this.#read([key]).map(([, { json }]) => JSON.parse(json))[0];
  }

  writeJson(key: string, stored: unknown): void {
    this.#write([[key, { json: JSON.stringify(stored), packed: new Uint8Array() }]]);
  }

  /** Deletes the oldest unused rows once they far outnumber the rows in use. */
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

  #keepInMemory(rows: readonly [string, StoreRow][]): void {
    for (const [key, row] of rows) this.#inMemory.set(key, row);
  }

  #read(keys: readonly string[]): [string, StoreRow][] {
    const notHeld = keys.filter((key) => !this.#inMemory.has(key));
    const stored =
      notHeld.length > 0 &&
      this.#file.read((prepare) => {
        const select = prepare('SELECT json, packed, checksum FROM entry WHERE key = ?');
        return notHeld.flatMap((key): [string, StoreRow][] => {
          const row = select.get(key) as (StoreRow & { checksum: number }) | undefined;
          return row && row.checksum === checksumOf(key, row) ? [[key, row]] : [];
        });
      });
    const held = keys.flatMap((key): [string, StoreRow][] => {
      const row = this.#inMemory.get(key);
      return row ? [[key, row]] : [];
    });
    return held.concat(stored || []);
  }

  #write(rows: readonly [string, StoreRow][]): boolean {
    return (
      rows.length === 0 ||
      this.#file.write((prepare) => {
        const insert = prepare("INSERT OR REPLACE INTO entry VALUES (?, ?, coalesce(?, x''), ?)");
        for (const [key, row] of rows) insert.run(key, row.json, row.packed, checksumOf(key, row));
      })
    );
  }
}
