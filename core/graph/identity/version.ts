import type { GraphSymbol } from '../graph';
import { fileTypeOf } from '../parse/file-type';
import { isCallable, isType } from '../queries/symbols';
import { readOutline } from '../syntax/outline';
import { isCovered, joinSpans, type SourceText, type Span } from '../syntax/source-text';
import { FileTokens, type Token } from './tokens';

/** A changed file on one side of a change, with its symbols. */
interface FileSymbols {
  source: SourceText;
  symbols: readonly GraphSymbol[];
}

/**
 * Whether a symbol is reviewed by itself. One that is declared inside a function counts as part of that function's
 * body.
 */
export function isReviewed(symbol: GraphSymbol): boolean {
  const { parent } = symbol;
  if (!parent) return true;
  const holdsApi =
    isType(parent) || (parent.kind === 'variable' && !isCallable(parent) && isCallable(symbol));
  return holdsApi && isReviewed(parent);
}

/** The changed files of one side of a change, and the tokens of each symbol in them. */
export class Version {
  readonly #files = new Map<string, FileSymbols>();
  readonly #tokens = new Map<string, FileTokens>();
  readonly #errors = new Map<string, number[]>();
  readonly #members: Map<GraphSymbol | string, GraphSymbol[]>;
  /** The symbols whose identity is followed: those that are reviewed, and the functions and types inside them. */
  readonly symbols: readonly GraphSymbol[];

  constructor(files: readonly FileSymbols[]) {
    for (const file of files) this.#files.set(file.source.path, file);
    this.symbols = files
      .flatMap(({ symbols }) => symbols)
      .filter((symbol) => isReviewed(symbol) || isCallable(symbol) || isType(symbol));
    this.#members = Map.groupBy(this.symbols, ({ parent, path }) => parent ?? path);
  }

  get paths(): string[] {
    return [...this.#files.keys()];
  }

  sourceOf(path: string): SourceText | undefined {
    return this.#files.get(path)?.source;
  }

  /** The symbols that are written directly inside a symbol, or at the top level of a file. */
  membersOf(holder: GraphSymbol | string): readonly GraphSymbol[] {
    return this.#members.get(holder) ?? [];
  }

  spanOf(symbol: GraphSymbol): Span {
    return this.sourceOf(symbol.path)?.spanOf(symbol) ?? { start: 0, end: 0 };
  }

  textOf(symbol: GraphSymbol): string {
    return this.sourceOf(symbol.path)?.slice(this.spanOf(symbol)) ?? '';
  }

  /** Reads the files' tokens. It spares the symbols that are known to be `unchanged`. */
  async readTokens(unchanged: ReadonlySet<GraphSymbol>, signal?: AbortSignal): Promise<void> {
    for (const [path, { source, symbols }] of this.#files) {
      signal?.throwIfAborted();
      const spared = joinSpans(
        symbols
          .filter(
            (symbol) => unchanged.has(symbol) && isReviewed(symbol) && symbol.endLine > symbol.startLine,
          )
          .map((symbol) => source.spanOf(symbol)),
      );
      const outline = await readOutline(source, (start, end) => !isCovered(spared, start, end));
      if (!outline) continue;
      this.#tokens.set(path, new FileTokens(outline.root, source, fileTypeOf(path)?.language.name ?? ''));
      this.#errors.set(path, outline.errors);
    }
  }

  /** The offsets at which a file does not parse. */
  errorsIn(path: string): readonly number[] {
    return this.#errors.get(path) ?? [];
  }

  /** Every token of a file. A symbol that did not change may be a single one. */
  tokensOfFile(path: string): Token[] {
    const end = this.sourceOf(path)?.text.length ?? 0;
    return this.#tokens.get(path)?.within({ start: -1, end }) ?? this.#within(path, { start: 0, end }, []);
  }

  /** All of a symbol's tokens, with those of its members. */
  allTokensOf(symbol: GraphSymbol): Token[] {
    return this.#within(symbol.path, this.spanOf(symbol), []);
  }

  /** The tokens of a symbol or a file, without those of the members that are reviewed by themselves, or of imports. */
  ownTokensOf(holder: GraphSymbol | string): Token[] {
    const holes = this.membersOf(holder)
      .filter(isReviewed)
      .map((member) => this.spanOf(member));
    return typeof holder === 'string'
      ? this.#within(holder, { start: 0, end: this.sourceOf(holder)?.text.length ?? 0 }, [
          ...holes,
          ...(this.#tokens.get(holder)?.imports ?? []),
        ])
      : this.#within(holder.path, this.spanOf(holder), holes);
  }

  /** A file that could not be parsed again is compared character for character. */
  #within(path: string, span: Span, holes: readonly Span[]): Token[] {
    const text = () => this.sourceOf(path)?.slice(span) ?? '';
    return (
      this.#tokens.get(path)?.within(span, holes) ?? [{ ...span, kind: 'literal', text: text(), shape: '' }]
    );
  }
}
