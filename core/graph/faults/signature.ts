import type { GraphSymbol } from '../graph';
import type { Compared } from '../review/compare';
import type { SourceText } from '../syntax/source-text';
import { languageOf, putsTypesFirst } from './languages';

export interface Parameter {
  name: string;
  /** As written, without whitespace. It is empty if none is declared. */
  type: string;
  isOptional: boolean;
  /** It takes the remaining arguments, or in Python the remaining keywords. */
  gathers: 'arguments' | 'keywords' | undefined;
  /** In Python, whether it must be passed by keyword, or must not. */
  passed: 'by-keyword' | 'by-position' | undefined;
}

/** What a function takes and gives, read from its declaration. The receiver is not a parameter. */
export interface Signature {
  parameters: Parameter[];
  /** The type of each result. Only Go has several, and a function that gives nothing has none. */
  results: string[] | undefined;
  /** The result as it is written, for a person to read. */
  resultText: string;
  isAsync: boolean;
}

const stringOrComment =
  /"(?:[^"\\\n]|\\.)*"|(?<![\w&<])'(?:[^'\\\n]|\\.)*'(?!\w)|\/\*.*?\*\/|(?<=^|[\s,(])(?:\/\/|#(?![\w[]))[^\n]*/gs;
const squeezed = (text: string) => text.replace(/\s+/g, '');

/** Splits text at the signs that are in no brackets. It stops at a bracket that closes one from before the text. */
function splitOutsideBrackets(text: string, separator: string): { parts: string[]; rest: string } {
  const parts = [''];
  let depth = 0;
  for (const { 0: sign, index } of text.matchAll(/[=-]>|::|[<>]=|./gs)) {
    depth += Number('([{<'.includes(sign)) - Number(')]}>'.includes(sign));
    if (depth < 0) return { parts, rest: text.slice(index + 1) };
    if (sign === separator && depth === 0) parts.push('');
    else parts[parts.length - 1] += sign;
  }
  return { parts, rest: '' };
}

function parseParameter(text: string, language: string): Parameter {
  const [declared = '', initial] = splitOutsideBrackets(text.replace(/@\w+(?:\([^)]*\))?/g, ''), '=').parts;
  const gathers =
    /^\s*\*\*/.test(declared) && language === 'python'
      ? 'keywords'
      : /^[^[(<]*\.\.\.|>\s*\.\.\.|^\s*(?:\*|vararg |params )/.test(declared)
        ? 'arguments'
        : undefined;
  const words = declared
    .replace(/\b(?:final|const|mut|readonly|public|private|protected|val|var)\s/g, '')
    .trim();
  const [before = '', afterColon = ''] = splitOutsideBrackets(words, ':').parts;
  const [, first = words, others = ''] = /^(\S+)\s+(.*)$/s.exec(words) ?? [];
  const [, front = '', last = words] = /^(.*?)([\w$]+)$/s.exec(words) ?? [];
  const [name, type] =
    language === 'go' ? [first, others] : putsTypesFirst(language) ? [last, front] : [before, afterColon];
  const isOptional = initial !== undefined || name.trim().endsWith('?');
  return {
    name: name.replace(/[*?.]/g, '').trim(),
    type: squeezed(type),
    isOptional,
    gathers,
    passed: undefined,
  };
}

function parseParameters(
  parts: readonly string[],
  language: string,
  { container }: GraphSymbol,
  isStatic: boolean,
): Parameter[] {
  const texts = parts.map((part) => part.trim()).filter(Boolean);
  const hasReceiver =
    language === 'python'
      ? !!container && !isStatic && /^(?:self|cls|mcs|klass)\b/.test(texts[0] ?? '')
      : /^(?:&?(?:'\w+ )?(?:mut )?self|this)\s*(?::|$)/.test(texts[0] ?? '');
  const parameters: Parameter[] = [];
  let passed: Parameter['passed'];
  for (const text of texts.slice(Number(hasReceiver))) {
    if (text === '/') for (const earlier of parameters) earlier.passed = 'by-position';
    else if (text !== '*') parameters.push({ ...parseParameter(text, language), passed });
    if (language === 'python' && text.startsWith('*')) passed = 'by-keyword';
  }
  // In Go, `a, b int` gives both the type, and a list of types alone has no names.
  for (const [index, parameter] of language === 'go' ? [...parameters.entries()].reverse() : [])
    parameter.type ||=
      parameters[index + 1]?.type && texts.some((text) => /\s/.test(text))
        ? (parameters[index + 1]?.type ?? '')
        : parameter.name;
  return parameters;
}

/** Finds the result's type on one line. `front` is what comes before the name, and `rest` follows the parameters. */
function findResultText(front: string, rest: string, language: string): string {
  const after = rest.replace(/\b(?:where|throws)\b.*|(?:=>|[=:;{])\s*$/gs, '').replace(/^\s*(?::|->)/, '');
  const leading = /([\w.:]+(?:<.*>)?[?*&[\] ]*)\s$/s.exec(
    front.replace(/@\w+(?:\([^)]*\))?/g, '').replace(/\s<.*?>\s(?=\w+.*\s$)/s, ' '),
  )?.[1];
  const text = putsTypesFirst(language) && language !== 'php' ? (leading ?? '') : after;
  return text.replace(/\s+/g, ' ').trim();
}

function parseResults(text: string, language: string, symbol: GraphSymbol): string[] | undefined {
  if (symbol.kind === 'constructor') return undefined;
  if (language === 'go') {
    const texts = text.startsWith('(')
      ? splitOutsideBrackets(text.slice(1), ',').parts
      : text
        ? [`_ ${text}`]
        : [];
    return parseParameters(texts, language, symbol, true).map(({ type }) => type);
  }
  const type = squeezed(text);
  if (/^(?:void|None|Unit|Void|\(\))$/.test(type) || (!type && language === 'rust')) return [];
  return type ? [type] : undefined;
}

/** Reads a function's signature, or gives `undefined` if its declaration has no list of parameters. */
export function readSignature(
  source: SourceText | undefined,
  symbol: GraphSymbol,
  language: string,
): Signature | undefined {
  if (!source) return undefined;
  const [start, name] = [source.spanOf(symbol).start, source.offsetAt(symbol.line, symbol.column)];
  const [front = '', back = ''] = [
    { start, end: name },
    { start: name + symbol.name.length, end: source.bodyStartOf(symbol) },
  ].map((span) =>
    source
      .slice(span)
      .replace(stringOrComment, (text) =>
        /^["']/.test(text) ? text.replace(/^.([\w.]+).$|.+/s, (_, name) => name ?? '""') : ' ',
      ),
  );
  const generics = /^[^(]*?[<[]/.exec(back)?.[0];
  const list = generics ? splitOutsideBrackets(back.slice(generics.length), '\0').rest : back;
  const opening = /^[\s?]*(?:[=:]\s*(?:async\s*)?(?:function\s*\*?\s*\w*\s*)?)?\(/.exec(list)?.[0];
  if (!opening) return undefined;
  const { parts, rest } = splitOutsideBrackets(list.slice(opening.length), ',');
  const resultText = findResultText(front, rest, language);
  const results = parseResults(resultText, language, symbol);
  return {
    parameters: parseParameters(parts, language, symbol, front.includes('@staticmethod')),
    results,
    resultText,
    isAsync:
      /\basync\b/.test(front + opening + rest) ||
      /^(?:Promise|Task|ValueTask|Future|CompletableFuture)\b/.test(results?.[0] ?? ''),
  };
}

/** Reads a changed function's signature on the old side and on the new. */
export function readSignatures({ before, after }: Compared, old: GraphSymbol, now: GraphSymbol) {
  const language = languageOf(now);
  return [
    readSignature(before.sourceOf(old.path), old, language),
    readSignature(after.sourceOf(now.path), now, language),
  ] as const;
}
