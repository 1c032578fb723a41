import type { Row, Rows } from './rows';

/** Small enough for the engine to keep unboxed. */
const keyOf = (id: string) => Number.parseInt(id.slice(0, 7), 16);

/**
 * A whole history, kept as the text in which it arrives: a line for each commit, with its id and then its
 * parents'. An object for each row would take four times the memory, and stall the window to make.
 */
export class Ancestry implements Rows {
  readonly #pieces: string[] = [];
  readonly #pieceOfRow: number[] = [];
  readonly #startOfRow: number[] = [];
  /** Ids that begin alike take the keys that follow. */
  readonly #rowByKey = new Map<number, number>();

  get length(): number {
    return this.#startOfRow.length;
  }

  /** Takes whole lines. */
  add(piece: string): void {
    const pieceIndex = this.#pieces.push(piece) - 1;
    for (let start = 0; start < piece.length; start = piece.indexOf('\n', start) + 1 || piece.length) {
      let key = keyOf(piece.slice(start, start + 7));
      while (this.#rowByKey.has(key)) key++;
      this.#rowByKey.set(key, this.length);
      this.#pieceOfRow.push(pieceIndex);
      this.#startOfRow.push(start);
    }
  }

  at(index: number): Row | undefined {
    const [piece, start] = [this.#pieces[this.#pieceOfRow[index] ?? -1], this.#startOfRow[index]];
    if (piece === undefined) return undefined;
    const [id = '', ...parents] = piece.slice(start, piece.indexOf('\n', start)).split(' ');
    return { id, parents };
  }

  indexOf(id: string | undefined): number {
    if (!id) return -1;
    for (let key = keyOf(id); ; key++) {
      const index = this.#rowByKey.get(key);
      if (index === undefined) return -1;
      if (this.#pieces[this.#pieceOfRow[index] ?? -1]?.startsWith(id, this.#startOfRow[index])) return index;
    }
  }
}
