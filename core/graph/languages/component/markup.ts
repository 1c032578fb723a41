import { type Parts, type Span, type Step, spanAt } from './template';

export interface Attribute {
  name: string;
  nameAt: Span;
  /** The value without its quotes. It keeps its braces. */
  valueAt: Span | undefined;
}

/** What sets Vue's markup apart from Svelte's. */
export interface Dialect {
  /** Matches the start of code in text. */
  opening: string;
  /** Attributes may hold code in braces, which may hold quotes and `>`. */
  hasBraces: boolean;
  /** Reads the code in text that starts at `start`, and returns the offset after it. */
  readCode(source: string, start: number, steps: Step[]): number;
  readTag(source: string, name: Span, attributes: readonly Attribute[], steps: Step[]): void;
  /** Checks whether an element holds neither script nor markup. `depth` is 0 at the top of the file. */
  isOpaque(name: string, depth: number, has: (attribute: string) => boolean): boolean;
}

const voidElement = /^(?:area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/;

/** Matches a sticky or global pattern from an offset. */
function matchAt(pattern: RegExp, source: string, start: number) {
  pattern.lastIndex = start;
  return pattern.exec(source);
}

const codeToken =
  /[{}`]|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\/\/.*|\/\*[\s\S]*?\*\/|\/(?<=[(,=] ?\/)(?:\\.|[^/\\\n])+\//g;
const textToken = /\\.|`|\$\{/g;

/** Returns the offset after the brace or backtick that closes the one at `start`, or `undefined` if none does. */
export function endOfBraces(source: string, start: number): number | undefined {
  const open: string[] = [];
  let at = start;
  do {
    const match = matchAt(open.at(-1) === '`' ? textToken : codeToken, source, at);
    if (!match) return undefined;
    const [token] = match;
    if (token === '}' || (token === '`' && open.at(-1) === '`')) open.pop();
    else if (token === '{' || token === '${' || token === '`') open.push(token);
    at = match.index + token.length;
  } while (open.length > 0);
  return at;
}

/** Returns the offset of the first character that `ends` matches, outside any code in braces. */
function endOfValue(source: string, start: number, ends: RegExp, { hasBraces }: Dialect): number {
  let at = start;
  while (at < source.length && !matchAt(ends, source, at))
    at = (hasBraces && source[at] === '{' && endOfBraces(source, at)) || at + 1;
  return at;
}

function readAttributes(source: string, start: number, dialect: Dialect) {
  const attributes: Attribute[] = [];
  let at = start;
  for (;;) {
    at += matchAt(/(?:\s|\/(?!>))*/y, source, at)?.[0].length ?? 0;
    if (at >= source.length || source[at] === '>' || source[at] === '/')
      return { attributes, isClosed: source[at] === '/', end: at + (source[at] === '/' ? 2 : 1) };
    const name =
      dialect.hasBraces && source[at] === '{' ? '' : (matchAt(/.[^\s=/>]*/y, source, at)?.[0] ?? ' ');
    const nameAt = spanAt(at, name.length);
    const equals = name ? matchAt(/\s*=\s*(["']?)/y, source, nameAt.endIndex) : [''];
    const [startIndex, quote] = [nameAt.endIndex + (equals?.[0]?.length ?? 0), equals?.[1]];
    const ends = quote === '"' ? /"/y : quote ? /'/y : /\s|\/?>/y;
    const valueAt = equals
      ? { startIndex, endIndex: endOfValue(source, startIndex, ends, dialect) }
      : undefined;
    attributes.push({ name, nameAt, valueAt });
    at = (valueAt ?? nameAt).endIndex + (quote ? 1 : 0);
  }
}

/** Returns the offset at which an element that holds no markup closes. */
function endOfText(source: string, name: string, start: number): number {
  const end = source.indexOf(`</${name}`, start);
  return end < 0 ? source.length : end;
}

/** Finds a component's scripts, and lists what its template does. Each element opens a scope. */
export function readMarkup(source: string, dialect: Dialect): Parts {
  const parts: Parts = { scripts: [], steps: [] };
  const { scripts, steps } = parts;
  const next = new RegExp(`<!--[\\s\\S]*?(?:-->|$)|<(/?)([A-Za-z][^\\s/>]*)|${dialect.opening}`, 'g');
  const open: string[] = [];
  for (let at = 0, match = next.exec(source); match; match = matchAt(next, source, at)) {
    const [text, isClosing, name] = match;
    at = match.index + text.length;
    if (name === undefined) {
      if (!text.startsWith('<')) at = dialect.readCode(source, match.index, steps);
    } else if (isClosing) {
      const depth = open.lastIndexOf(name);
      if (depth >= 0) steps.push(...open.splice(depth).map((): Step => ({ kind: 'close' })));
    } else {
      const { attributes, isClosed, end } = readAttributes(source, at, dialect);
      const textOf = (wanted: string) => {
        const { valueAt } = attributes.find((attribute) => attribute.name === wanted) ?? {};
        return valueAt && source.slice(valueAt.startIndex, valueAt.endIndex);
      };
      const has = (wanted: string) => attributes.some((attribute) => attribute.name === wanted);
      const isForeign = name === 'template' && open.length === 0 && (textOf('lang') ?? 'html') !== 'html';
      at = end;
      if (name === 'script' || name === 'style' || isForeign || dialect.isOpaque(name, open.length, has)) {
        at = isClosed ? end : endOfText(source, name, end);
        if (name === 'script' && open.length === 0)
          scripts.push({ startIndex: end, endIndex: at, src: textOf('src') });
        if (isForeign) steps.push({ kind: 'error', at: spanAt(match.index + 3, 1) });
        continue;
      }
      steps.push({ kind: 'open' });
      dialect.readTag(source, spanAt(match.index + 1, name.length), attributes, steps);
      if (isClosed || voidElement.test(name)) steps.push({ kind: 'close' });
      else open.push(name);
    }
  }
  return parts;
}
