import type { HistoryRow, HistoryRows } from './rows';

/** The first 28 bits of an id, which V8 stores as a small integer without allocating. */
const keyOf = (id: string) => Number.parseInt(id.slice(0, 7), 16);

/**
 * A whole history, kept as the bytes of its ids: each commit's own, and then its parents'. An object for each
 * row would take eight times the memory, and stall the window to make.
 */
export class Ancestry implements HistoryRows {
  readonly #pieces: Uint8Array[] = [];
  readonly #pieceOfRow: number[] = [];
  readonly #startOfRow: number[] = [];
  /** When two ids have the same key, the later one takes the next free key. */
  readonly #rowByKey = new Map<number, number>();
  #idLength = 0;

  get length(): number {
    return this.#startOfRow.length;
  }

  /** Takes whole lines, each with a commit's id and then its parents'. */
  add(lines: string): void {
    this.#idLength ||= lines.search(/\s/);
    const piece = this.#pieces.push(Uint8Array.fromHex(lines.replace(/\s/g, ''))) - 1;
    for (let start = 0; start < lines.length; start = lines.indexOf('\n', start) + 1 || lines.length) {
      let key = keyOf(lines.slice(start, start + 7));
      while (this.#rowByKey.has(key)) key++;
      this.#rowByKey.set(key, this.length);
      this.#pieceOfRow.push(piece);
      const idsBefore = start / (this.#idLength + 1);
      this.#startOfRow.push((idsBefore * this.#idLength) / 2);
    }
  }

  /** A row's own id and its parents' ids, concatenated. */
  #idsAt(index: number): string | undefined {
    const piece = this.#pieceOfRow[index] ?? -1;
    const end = this.#pieceOfRow[index + 1] === piece ? this.#startOfRow[index + 1] : undefined;
    return this.#pieces[piece]?.subarray(this.#startOfRow[index], end).toHex();
  }

  at(index: number): HistoryRow | undefined {
    const ids = this.#idsAt(index);
    if (ids === undefined) return undefined;
    const length = this.#idLength;
    const parents: string[] = [];
    for (let start = length; start < ids.length; start += length)
      parents.push(ids.slice(start, start + length));
    return { id: ids.slice(0, length), parents };
  }

  indexOf(id: string | undefined): number {
    if (!id) return -1;
    for (let key = keyOf(id); ; key++) {
      const index = this.#rowByKey.get(key);
      if (index === undefined) return -1;
      if (this.#idsAt(index)?.startsWith(id)) return index;
    }
  }
}
