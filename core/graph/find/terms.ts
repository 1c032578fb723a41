import { crc32 } from 'node:zlib';

/** The scripts that are written without spaces. Their text is indexed as overlapping pairs of characters. */
const unspaced = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}ー`;
const token = new RegExp(String.raw`[${unspaced}]+|[[\p{L}\p{M}\p{N}_]--[${unspaced}]]+`, 'gv');
const startsUnspaced = new RegExp(`^[${unspaced}]`, 'v');
const namePart = /\p{Lu}{2,}s(?!\p{Ll})|\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{M}]+|\p{N}+/gu;
/** Anything longer is data, such as a hash. */
const longestName = 80;

/** Each step replaces the first ending that it matches. */
const endings: readonly (readonly [RegExp, string])[][] = [
  [
    [/(?<=..)ie[sd]$/, 'y'],
    [/(?<=ss|x|ch|sh)es$/, ''],
    [/(?<=.[^siu]|[^o]i(?<!s.)|.{2}(?<!o|at|b|n|l)u)s$/, ''],
  ],
  [[/(?<=....er|...[ts](?:ion|or)|.{5}ment)(?:ing|e[dr])$/, '']],
  [
    [/(?<=..)ification$|(?<=..)ifier$/, 'ify'],
    [/(?<=...)i[sz](?:ation|able|ing|e[dr]?)$/, 'iz'],
    [/(?<=.{5})at(?:ion|or|ing|ed?)$/, ''],
    [/(?<=...[ts])(?:ion|or)$/, ''],
    [/(?<=.{5})(?:ment|ance|ence|ly)$|(?<=.{4})able$/, ''],
    [/(?<=[aeiouy].*[^aeiousflz])(.)(?<=\1\1)(?:ing|e[dr])$/, ''],
    [/(?<=...)(?<=[aeiouy].*)(?:ing|(?<!e)ed)$|(?<=....)er$/, ''],
  ],
  [
    [/(?<=...)e$/, ''],
    [/(?<=.{4}l)l$/, ''],
  ],
];
/** Words whose forms the endings do not join, or join with another word. */
const irregular = new Map(
  `built:build sent:send written:writ wrote:writ thrown:throw hidden:hid chosen:choos shown:show kept:keep made:mak
  found:find given:giv taken:tak children:child indices:index registration:regist resolution:resolv conversion:convert
  execution:execut authorization:authoriz analysis:analyz header:header headers:header former:former session:session
  sessions:session setting:setting settings:setting parameter:param parameters:param description:describ
  subscription:subscrib deletion:delet definition:defin comparison:compar failure:fail recovery:recov`
    .split(/\s+/)
    .map((pair) => pair.split(':') as [string, string]),
);

/** Reduces a lower-case English word to a stem that its other forms share: `parser`, `parsed` and `parsing` give `pars`. */
export function stem(word: string): string {
  return (
    irregular.get(word) ??
    endings.reduce((rest, step) => {
      const rule = step.find(([ending]) => ending.test(rest));
      return rule ? rest.replace(...rule) : rest;
    }, word)
  );
}

/** Returns the names, words, numbers and runs of unspaced text. */
export function tokensOf(text: string): string[] {
  return text.match(token) ?? [];
}

export function isUnspaced(text: string): boolean {
  return startsUnspaced.test(text);
}

/** Splits a name into its lower-case words: `parseHTTPHeader` gives `parse`, `http` and `header`. */
export function partsOf(name: string): string[] {
  if (!isUnspaced(name)) return (name.match(namePart) ?? []).map((part) => part.toLowerCase());
  const characters = [...name];
  return characters.length === 1 ? characters : characters.slice(1).map((next, at) => characters[at] + next);
}

/** A term is the hash of a stem, so the index holds no text. */
export type Term = number;

export function termOf(word: string): Term {
  return crc32(stem(word)) | 0;
}

/** The term under which the definitions of a name are found, however its words are joined. */
export function definitionTerm(name: string): Term {
  return crc32(`=${name.replace(/[_-]/g, '').toLowerCase()}`) | 0;
}

/** The term for the definitions of a name in exactly this spelling. */
export function spellingTerm(name: string): Term {
  return crc32(`==${name}`) | 0;
}

const known = new Map<string, Term[]>();
const mostKnown = 100_000;

/** Returns the terms of one token: its words, each two neighbours joined, and all of them joined. */
export function termsOfToken(name: string): Term[] {
  let terms = known.get(name);
  if (terms) return terms;
  const isName = !isUnspaced(name);
  const parts = isName && name.length > longestName ? [] : partsOf(name);
  const joined = isName ? parts.slice(1).map((next, at) => parts[at] + next) : [];
  terms = [...parts, ...joined, ...(joined.length > 1 ? [parts.join('')] : [])].map(termOf);
  if (known.size >= mostKnown) known.clear();
  known.set(name, terms);
  return terms;
}

export function termsOf(text: string): Term[] {
  return tokensOf(text).flatMap(termsOfToken);
}
