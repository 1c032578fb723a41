import type { Ledger } from '../ledger';
import type { Claim, Term } from './claims';
import type { MarkdownSpan } from './markdown-tree';
import { elision } from './quotes';
import type { ResolvedCitation } from './resolve';
import { wordsOf } from './words';

/** A term that is not in the lines which its sentence cites. */
export interface UnfoundTerm<Cited> {
  text: string;
  /** The citation that it stands nearest before. */
  cited: Cited;
  /** The model was given it in another place, and the rest of the sentence fits the lines. */
  isElsewhere: boolean;
}

const time = [0.001, 1, 60, 3600, 86_400];
/** For each unit that prose may use: its size, and the sizes of the units that code may use for the same amount. */
const units: [words: RegExp, size: number, inCode: number[]][] = [
  [/^(?:ms\b|millisecond|毫秒)/, 0.001, time.slice(0, 2)],
  [/^(?:s\b|sec|秒)/, 1, time.slice(0, 2)],
  [/^(?:min|分钟)/, 60, time.slice(0, 3)],
  [/^(?:hour|小时)/, 3600, time.slice(0, 4)],
  [/^(?:day|天)/, 86_400, time],
  [/^(?:%|percent)/, 0.01, [1]],
  [/^Ki?B/i, 1, [1 / 1024, 1e-3]],
  [/^Mi?B/i, 1, [1 / 1024 ** 2, 1e-6]],
  [/^Gi?B/i, 1, [1 / 1024 ** 3, 1e-9]],
];

const literal = String.raw`0[xob][\da-f_]+|(?:\d[\d_]*(?:\.\d+)?|(?<![\w.])\.\d+)(?:e-?\d+)?`;

function valueOfNumber(text: string): number {
  return Number(text.replace(/[,_]/g, ''));
}

/** Returns the numbers in some code, and the value of each product such as `5 * 60`. */
function numbersIn(code: string): number[] {
  const products = code.match(new RegExp(String.raw`(?:${literal})(?:\s*\*\s*(?:${literal}))*`, 'gi')) ?? [];
  const grouped = code.match(/\d{1,3}(?:,\d{3})+/g) ?? [];
  return [...products, ...grouped].flatMap((product) => {
    const factors = product.split('*').map(valueOfNumber);
    return [...factors, factors.reduce((one, other) => one * other)];
  });
}

function hasNumber(numbers: readonly number[], { text, after = '' }: Term): boolean {
  const value = valueOfNumber(text);
  const [, size = 1, inCode = []] = units.find(([words]) => words.test(after.replace(/^[\s-]/, ''))) ?? [];
  const wanted = [value, ...inCode.map((unit) => (value * size) / unit)];
  return numbers.some((one) => wanted.some((other) => Math.abs(one - other) <= other * 1e-9));
}

/** Returns the runs of words to look for. A quotation has several if a part of it is left out. */
function phrasesOf({ text }: Term): string[] {
  return text
    .split(elision)
    .map(wordsOf)
    .filter((phrase) => phrase.trim());
}

/**
 * Returns the terms of a sentence that its cited lines lack. A name may also be in the file's path, or in a
 * declaration around the lines. Nothing is returned while any of the lines is unknown.
 */
export function findUnsupported<Cited extends ResolvedCitation & MarkdownSpan>(
  { citations, terms, namesCommit }: Claim<Cited>,
  ledger: Ledger,
): UnfoundTerm<Cited>[] {
  const places = citations.flatMap(({ citation, problem }) => {
    const version = citation && !problem ? ledger.find(citation) : undefined;
    const lines = citation && version?.knownTextOf(citation);
    return lines && version
      ? { lines, around: [citation.path, ...version.declarationsAround(citation)] }
      : [];
  });
  const last = citations.at(-1);
  if (!last || terms.length === 0 || places.length < citations.length) return [];
  const code = places.flatMap(({ lines }) => lines).join('\n');
  const words = wordsOf([code, ...places.flatMap(({ around }) => around)].join('\n'));
  const numbers = numbersIn(code);
  const unfound = terms.filter((term) =>
    term.kind === 'number' ? !hasNumber(numbers, term) : !phrasesOf(term).every((one) => words.includes(one)),
  );
  // If nothing in a sentence is in its lines, they are the wrong lines, wherever else its names are.
  const fitsOtherwise = unfound.length < terms.length || namesCommit;
  return unfound.map((term) => ({
    text: term.text,
    cited: citations.find(({ start }) => start > term.start) ?? last,
    isElsewhere:
      (term.isFormer || (fitsOtherwise && term.kind !== 'number')) &&
      phrasesOf(term).every((one) => ledger.hasGiven(one)),
  }));
}
