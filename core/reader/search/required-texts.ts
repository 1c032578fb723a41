import type { AST } from '@eslint-community/regexpp';
import { secretMask } from '../masking/masking';
import { escapeRegex, literalForms, type Pattern } from './ripgrep';

/** A line can match only if it holds every text of one of these lists, in that order. */
export type RequiredTexts = string[][];

/** Stands for any digit in the required texts of a regular expression. It is a character for private use. */
export const anyDigit = '\uE000';

const mostLists = 64;
const longestDigitRun = 16;
/** A mask supplies its own brackets, and ripgrep takes neither a control character nor half of a surrogate pair. */
const neverRequired = /[[\]\p{Cc}\p{Cs}]/u;
/** What JavaScript takes for literal text in ripgrep's `\pL`, `\<`, `[[:alpha:]]` or `a{ 2 }`. */
const literalOnlyInJavaScript = /^(?:[\]{\\]$|\\(?![tnr])[\w<>])/;

/** A literal query matches a mask only if it spells out how one begins or ends. */
export function mayMatchMask({ query, regex }: Pattern): boolean {
  return regex || /\[masked|secret\]/i.test(query);
}

/**
 * The parts of a text that no mask can have supplied. Requiring any other part would pass over a file that matches
 * by its mask, unless its secret matched too, and so would confirm a guess at that secret.
 */
function partsOutsideMasks(text: string): string[] {
  return text.split(neverRequired).filter((part) => !new RegExp(escapeRegex(part), 'iu').test(secretMask));
}

/** How many digits in a row an element requires. No mask has a digit, so they must all be in the file. */
function digitsRequiredBy(element: AST.Element): { count: number; isExact: boolean } {
  const [digit, min, max] =
    element.type === 'Quantifier' ? [element.element, element.min, element.max] : [element, 1, 1];
  const count = ['\\d', '[0-9]'].includes(digit.raw) ? Math.min(min, longestDigitRun) : 0;
  return { count, isExact: count === max };
}

function requiredByElement(element: AST.Element): RequiredTexts {
  if (element.type === 'Quantifier' && element.min > 0) return requiredByElement(element.element);
  if (element.type === 'Group' || element.type === 'CapturingGroup')
    return element.alternatives.flatMap(requiredBySequence);
  return [element.type === 'Character' ? partsOutsideMasks(String.fromCodePoint(element.value)) : []];
}

function requiredBySequence({ elements }: AST.Alternative): RequiredTexts {
  let lists: RequiredTexts = [[]];
  let text = '';
  const append = (choices: RequiredTexts) => {
    // Leaving something out only makes more files worth reading.
    const kept = lists.length * choices.length <= mostLists ? choices : [[]];
    lists = lists.flatMap((list) => kept.map((choice) => [...list, ...partsOutsideMasks(text), ...choice]));
    text = '';
  };
  for (const element of elements) {
    const { count, isExact } = digitsRequiredBy(element);
    text += anyDigit.repeat(count);
    if (element.type === 'Character') text += String.fromCodePoint(element.value);
    else if (count === 0 || !isExact) append(requiredByElement(element));
  }
  append([[]]);
  return lists;
}

/** The parser is for JavaScript's syntax. A query that it rejects, or may read otherwise than ripgrep, requires nothing. */
async function requiredByRegex(query: string): Promise<RequiredTexts> {
  const { RegExpParser, visitRegExpAST } = await import('@eslint-community/regexpp');
  try {
    const tree = new RegExpParser().parsePattern(query, query.startsWith('(?i)') ? '(?i)'.length : 0);
    let isUnderstood = true;
    visitRegExpAST(tree, {
      onCharacterEnter({ raw, value, parent }) {
        if (String.fromCodePoint(value) === anyDigit) isUnderstood = false;
        if (parent.type !== 'CharacterClass' && literalOnlyInJavaScript.test(raw)) isUnderstood = false;
      },
    });
    return isUnderstood ? tree.alternatives.flatMap(requiredBySequence) : [[]];
  } catch (error) {
    if (error instanceof SyntaxError) return [[]];
    throw error;
  }
}

/** The literal texts that a matching line has before it is masked, or `null` if a line can match without any. */
export async function findRequiredTexts(pattern: Pattern): Promise<RequiredTexts | null> {
  const lists = pattern.regex
    ? await requiredByRegex(pattern.query)
    : literalForms(pattern.query).map((form) => (mayMatchMask(pattern) ? partsOutsideMasks(form) : [form]));
  return lists.some(({ length }) => length === 0) ? null : lists;
}
