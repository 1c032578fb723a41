import type { LineSpan } from '../../schemas/reading-plan';
import type { Token } from '../identity/tokens';
import type { Version } from '../identity/version';
import { countWhile, type SourceText } from '../syntax/source-text';

/** A token with its lines and its place in the syntax tree. */
export interface PlacedToken extends Omit<Token, 'shape'> {
  firstLine: number;
  lastLine: number;
  /** The types of the nodes around it, outermost first. */
  ancestors: readonly string[];
  /** How many of those began before it. */
  outerDepth: number;
}

/** A line with only these could pair with any other like it, so Git's pairing of it means nothing. */
const trivialLine = /^(?:[\s{}()[\],;|\\]*|\s*(?:end|\/?\*+\/?)\s*)$/;
/** Which statement opens such a node depends on its neighbours. Its depth still shows that it is inside. */
const statementList = /^(?:block|module|program|source_file|statement_list|statements|body_statement)$/;

/** A comment's every sign counts, and which code it stands beside, since tools take orders from comments. */
function commentText(source: SourceText, token: Token): string {
  const lineStart = source.offsetAt(source.lineOf(token.start), 1);
  const isAlone = source.slice({ start: lineStart, end: token.start }).trim() === '';
  const [first = '', ...rest] = source
    .slice(token)
    .trimEnd()
    .split('\n')
    .map((line) => line.trimEnd());
  const margin = rest.reduce((least, line) => (line ? Math.min(least, line.search(/\S/)) : least), Infinity);
  const isDetached = isAlone && source.lines[source.lineOf(token.end - 1)]?.trim() === '';
  return [isAlone, isDetached, first, ...rest.map((line) => line.slice(margin))].join('\n');
}

function placeTokens(source: SourceText, tokens: readonly Token[]): PlacedToken[] {
  const placed: PlacedToken[] = [];
  let ancestors: readonly string[] = [];
  for (const token of tokens) {
    const { kind, start, end, shape } = token;
    if (kind === 'comment' && placed.at(-1)?.start === start) continue;
    let outerDepth = ancestors.length;
    for (const step of shape.match(/\)|\([^()]*/g) ?? []) {
      ancestors = step === ')' ? ancestors.slice(0, -1) : [...ancestors, step.slice(1)];
      outerDepth = Math.min(outerDepth, ancestors.length);
    }
    const text = kind === 'comment' ? commentText(source, token) : token.text;
    const [firstLine, lastLine] = [source.lineOf(start), source.lineOf(Math.max(start, end - 1))];
    placed.push({ kind, text, start, end, firstLine, lastLine, ancestors, outerDepth });
  }
  return placed;
}

/**
 * Spells a token with its place below the depth `base`. Two runs of tokens with the same keys have the same syntax
 * tree, so in Python they have the same indentation.
 */
export function keyOf({ kind, text, ancestors, outerDepth }: PlacedToken, base: number): string {
  if (kind === 'comment') return text;
  const opened = ancestors.slice(Math.max(base, outerDepth)).filter((type) => !statementList.test(type));
  return `${ancestors.length - base} ${opened} ${text}`;
}

export function numbersIn({ start, end }: LineSpan): number[] {
  return Array.from({ length: Math.max(0, end - start) }, (_, offset) => start + offset);
}

/** One side of a changed source file: its tokens, and the lines that Git calls changed. */
export class CodeLines {
  readonly #changed: Set<number>;
  #tokens: PlacedToken[] | undefined;
  /** The lines that belong to code which moved. */
  readonly moved = new Set<number>();

  constructor(
    private readonly version: Version,
    readonly source: SourceText,
    changed: readonly LineSpan[],
  ) {
    this.#changed = new Set(changed.flatMap(numbersIn));
  }

  get tokens(): PlacedToken[] {
    this.#tokens ??= placeTokens(this.source, this.version.tokensOfFile(this.source.path));
    return this.#tokens;
  }

  get whole(): LineSpan {
    return { start: 1, end: this.source.lines.length + 1 };
  }

  /** The lines on which the file does not parse. */
  get errors(): number[] {
    return this.version.errorsIn(this.source.path).map((offset) => this.source.lineOf(offset));
  }

  /** The index of the first token that begins on this line or after it. */
  indexAt(line: number): number {
    return countWhile(this.tokens, ({ firstLine }) => firstLine < line);
  }

  tokensIn({ start, end }: LineSpan): PlacedToken[] {
    return this.tokens.slice(this.indexAt(start), this.indexAt(end));
  }

  textOf(line: number): string {
    return this.source.lines[line - 1] ?? '';
  }

  isChanged(line: number): boolean {
    return this.#changed.has(line);
  }

  changedIn(span: LineSpan): number[] {
    return numbersIn(span).filter((line) => this.isChanged(line));
  }

  isTrivial(line: number): boolean {
    return trivialLine.test(this.textOf(line));
  }
}
