import { secretMask } from '../../reader/masking/masking';
import type { FileKind } from './file-kind';
import { type Definition, splitIntoPassages } from './passages';
import type { TermTable } from './term-table';
import { definitionTerm, spellingTerm, type Term, termsOf, termsOfToken, tokensOf } from './terms';

/** Raise this when the terms, the passages, their packing or the rules of masking change. */
export const indexVersion = 3;

export interface IndexedPassage {
  startLine: number;
  endLine: number;
  /** The number of words. */
  length: number;
  /** The number of terms in its name. */
  nameLength: number;
  /** The line of the name of the definition that it belongs to. */
  line?: number | undefined;
  symbol?: string | undefined;
  isTest?: true | undefined;
  /** The `definitionTerm` of each name that a passage of a document writes as code. */
  mentions?: Term[] | undefined;
}

interface Summary {
  length: number;
  /** Its header says so. */
  isGenerated?: boolean | undefined;
  hasSecrets: boolean;
  /** Set for a file that is not UTF-8: the encoding that was declared when it was read, or else an empty string. */
  declaredEncoding?: string | undefined;
}

/**
 * The searchable form of one file's masked text. `packed` has three lists of 32-bit numbers after the number of
 * terms: the sorted terms, where each one's postings start and where the last end, and the postings. The passages
 * follow as JSON, since a question needs those of few files.
 */
export interface StoredFileIndex {
  summary: Summary;
  packed: Uint8Array;
}

/** How strongly a passage defines a name. It is the count of a posting under a `definitionTerm`. */
export const definitionStrength = { section: 0, value: 1, function: 3, type: 4 };

/** A posting is one term in one passage: the passage's position, whether the term is in its name, and a count. */
export const passageOf = (posting: number) => posting >>> 9;
export const isInName = (posting: number) => (posting & nameFlag) !== 0;
export const countOf = (posting: number) => posting & mostCount;
const nameFlag = 256;
const mostCount = 255;

/** An import names what is elsewhere, and would make each user of a module look like the module. */
const importLine =
  /^\s*(?:import\s|from\s+\S+\s+import\s|use\s+[\w\\:]+.*;|using\s+[\w.]+;|#include\b|package\s|require[\s_])/;
/** A longer line is data. */
const longestLine = 2000;
const mostMentions = 20;

export function searchableText(line: string): string {
  return line.slice(0, longestLine).replaceAll(secretMask, ' ');
}

function mentionsIn(lines: readonly string[]): Term[] {
  const quoted = lines.flatMap(
    (line) => searchableText(line).match(/`[^`\s]+`|\w+\(|\w*(?:[a-z][A-Z]|_)\w+/g) ?? [],
  );
  return [...new Set(quoted.flatMap((text) => tokensOf(text).slice(-1)).map(definitionTerm))].slice(
    0,
    mostMentions,
  );
}

function pack(postings: Map<Term, number[]>, passages: IndexedPassage[]): Uint8Array {
  const terms = Int32Array.from(postings.keys()).sort();
  const lists = Array.from(terms, (term) => postings.get(term) ?? []);
  const size = lists.reduce((sum, { length }) => sum + length, 2 * terms.length + 2);
  const numbers = new Int32Array(size);
  numbers[0] = terms.length;
  numbers.set(terms, 1);
  let end = 2 * terms.length + 2;
  for (const [index, list] of lists.entries()) {
    numbers[1 + terms.length + index] = end;
    for (const posting of list) numbers[end++] = posting;
  }
  numbers[1 + 2 * terms.length] = end;
  return Buffer.concat([new Uint8Array(numbers.buffer), Buffer.from(JSON.stringify(passages))]);
}

export function indexFile(
  lines: readonly string[],
  kind: FileKind,
  definitions: readonly Definition[],
  facts: Omit<Summary, 'length'>,
): StoredFileIndex {
  const postings = new Map<Term, number[]>();
  const definedAt = Map.groupBy(definitions, ({ line }) => line);
  const passages = splitIntoPassages(lines, definitions).map(({ startLine, endLine, owner }, position) => {
    const add = (term: Term, change: (posting: number) => number) => {
      const list = postings.get(term) ?? [];
      if (list.length === 0) postings.set(term, list);
      const last = list.at(-1);
      if (last !== undefined && passageOf(last) === position) list[list.length - 1] = change(last);
      else list.push(change(position << 9));
    };
    const counted = (posting: number) => (countOf(posting) < mostCount ? posting + 1 : posting);
    let length = 0;
    for (let line = startLine; line <= endLine; line++) {
      const text = searchableText(lines[line - 1] ?? '');
      if (kind === 'code' && importLine.test(text)) continue;
      for (const token of tokensOf(text)) {
        const terms = termsOfToken(token);
        length += Math.ceil(terms.length / 2);
        for (const term of terms) add(term, counted);
      }
      for (const { name, kind: defined } of definedAt.get(line) ?? []) {
        const atLeast = (posting: number) =>
          posting + Math.max(0, definitionStrength[defined] - countOf(posting));
        if (defined === 'section') continue;
        add(definitionTerm(name), atLeast);
        add(spellingTerm(name), atLeast);
      }
    }
    const isStart = owner && owner.line >= startLine && owner.line <= endLine;
    const name = searchableText(owner && (isStart || owner.kind !== 'type') ? owner.name : '');
    for (const term of termsOf(name)) add(term, (posting) => posting | nameFlag);
    // A member is also about its type.
    if (name)
      for (const term of termsOf(searchableText(owner?.container ?? '')))
        add(term, (posting) => (countOf(posting) ? posting : posting + 1));
    const nameLength = tokensOf(name).reduce(
      (sum, token) => sum + Math.ceil(termsOfToken(token).length / 2),
      0,
    );
    const isTest = owner?.isTest || undefined;
    const mentions = kind === 'document' ? mentionsIn(lines.slice(startLine - 1, endLine)) : undefined;
    const { line, symbol } = owner ?? {};
    return { startLine, endLine, length, nameLength, line, symbol, isTest, mentions };
  });
  const length = passages.reduce((sum, passage) => sum + passage.length, 0);
  return { summary: { length, ...facts }, packed: pack(postings, passages) };
}

/** Looks terms up in a file's packed index. */
export class FileIndex {
  readonly summary: Summary;
  readonly #bytes: Uint8Array;
  readonly #numbers: Int32Array;
  #passages: IndexedPassage[] | undefined;

  constructor({ summary, packed }: StoredFileIndex) {
    this.summary = summary;
    // A copy starts at a multiple of four bytes.
    this.#bytes = packed.byteOffset % 4 === 0 ? packed : new Uint8Array(packed);
    this.#numbers = new Int32Array(this.#bytes.buffer, this.#bytes.byteOffset, this.#bytes.length >> 2);
  }

  get passages(): IndexedPassage[] {
    const end = this.#numbers[1 + 2 * (this.#numbers[0] ?? 0)] ?? 0;
    this.#passages ??= JSON.parse(
      new TextDecoder().decode(this.#bytes.subarray(4 * end)),
    ) as IndexedPassage[];
    return this.#passages;
  }

  /** Calls `visit` for each of these terms that the file has. */
  forEach<Value>(terms: TermTable<Value>, visit: (value: Value, position: number) => void): void {
    const numbers = this.#numbers;
    const count = numbers[0] ?? 0;
    for (let position = 1; position <= count; position++) {
      const value = terms.get(numbers[position] ?? 0);
      if (value !== undefined) visit(value, position);
    }
  }

  /** Returns the postings of the term at a position that `forEach` gave, in the order of their passages. */
  postingsAt(position: number): Int32Array {
    const start = position + (this.#numbers[0] ?? 0);
    return this.#numbers.subarray(this.#numbers[start], this.#numbers[start + 1]);
  }
}
