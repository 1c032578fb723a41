import type { Graph, UseSite } from '../graph';
import { readFileLines, type SourcedGraph } from '../queries/cite';
import type { GraphSource, QueryContext } from '../query';
import { memoize } from '../resolve/memoize';
import { SourceText } from '../syntax/source-text';

const longestCall = 40;
/** Matches a string literal or whitespace. An apostrophe in prose or in a Rust lifetime does not open a string. */
const spaceOutsideQuotes =
  /("(?:[^"\\\n]|\\.)*"|`[^`\n]*`|(?<![\w&<])[bfru]{0,2}'(?:[^'\\\n]|\\.)*'(?!\w))|\s+/g;

function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}

/** One version of the project that a review looks at: its graph, and the text of the files that were asked for. */
export class Side implements SourcedGraph {
  readonly #sources = new Map<string, SourceText | undefined>();

  private constructor(
    readonly context: QueryContext,
    readonly source: GraphSource,
    readonly graph: Graph,
  ) {}

  static async open(context: QueryContext, source: GraphSource): Promise<Side> {
    return new Side(context, source, await context.graph(source, 'partial'));
  }

  /** Reads these files, for `sourceOf`. */
  async load(paths: Iterable<string>): Promise<void> {
    const missing = [...new Set(paths)].filter((path) => !this.#sources.has(path));
    const read = missing.length > 0 ? await readFileLines(this.context, this, missing) : undefined;
    for (const path of missing) {
      const lines = read?.get(path);
      this.#sources.set(path, lines && new SourceText(path, lines));
    }
  }

  sourceOf(path: string): SourceText | undefined {
    return this.#sources.get(path);
  }

  /** A use's line and the more deeply indented lines that hold its arguments, without their whitespace. */
  statementAt({ path, line }: Pick<UseSite, 'path' | 'line'>): string {
    return this.sourceOf(path) ? this.#statements(path)(line) : '';
  }

  readonly #statements = memoize((path: string) =>
    memoize((line: number) => this.#readStatement(path, line)),
  );

  #readStatement(path: string, line: number): string {
    const [first = '', ...rest] = this.sourceOf(path)?.lines.slice(line - 1, line + longestCall) ?? [];
    const opensBlock = /[{:]\s*$/.test(first) && !/\(\{\s*$/.test(first);
    const end = opensBlock ? 0 : rest.findIndex((next) => indentOf(next) <= indentOf(first));
    return [first, ...rest.slice(0, end < 0 ? undefined : end)]
      .join('')
      .replace(spaceOutsideQuotes, '$1')
      .replace(/[,;](?=[)\]}>]|$)/g, '');
  }
}
