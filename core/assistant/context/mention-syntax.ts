import type { LineRange } from '../../schemas/citation';

/** The file, folder, symbol or commit named after an @. `path#Name` names a symbol in one file. */
export interface Mention {
  target: string;
  symbol?: string;
  lines?: LineRange;
}

const bare = '[^\\s"`,;，。；：？！、（）「」“”]';
/** Matches an @ that does not follow a letter, as in an email address. Chinese has no space before it. */
const start = String.raw`(?<![\w@/.+-])@`;
const mentionPattern = new RegExp(
  String.raw`${start}(?:("(?:[^"\\\n]|\\.)+")(:\d+(?:-\d+)?)?|(${bare}+))`,
  'gu',
);
const maxSpellings = 3;

function toMention(text: string): Mention {
  const [, target = text, first, last = first, symbol] =
    /^(.+?)(?::([1-9]\d{0,8})(?:-([1-9]\d{0,8}))?|#([^#/]+))$/s.exec(text) ?? [];
  const [startLine = 1, endLine = 1] = [Number(first), Number(last)].sort((one, other) => one - other);
  return { target, ...(symbol && { symbol }), ...(first && { lines: { startLine, endLine } }) };
}

/**
 * Returns the possible readings of a mention. It has no closing mark, so it may include part of the sentence,
 * as in `@a.ts?` or `@a.ts是什么`.
 */
function spellings(text: string): string[] {
  const beforeChinese = [...text.matchAll(/(?<=\w)\P{ASCII}/gu)].map(({ index }) => text.slice(0, index));
  const all = [text.replace(/(?:'s|[.:?!)\]}'(])+$/, ''), text, ...beforeChinese.toReversed()];
  return [...new Set(all)].filter(Boolean).slice(0, maxSpellings);
}

function unquoted(quoted: string): string {
  return quoted.slice(1, -1).replace(/\\(.)/g, '$1');
}

/**
 * Returns the possible readings of each mention in a question, most likely first. An @ inside code is not a
 * mention.
 */
export function mentionsIn(question: string): Mention[][] {
  const prose = question.replace(/```.*?(?:```|$)|`[^`\n]*`/gs, ' ');
  const found = new Map([...prose.matchAll(mentionPattern)].map((match) => [match[0], match]));
  return [...found.values()].map(([, quoted, lines = '', text = '']) => {
    const written = quoted ? [unquoted(quoted) + lines] : spellings(text);
    // A file name may itself contain `#`.
    return written.flatMap((one) => [toMention(one), ...(toMention(one).symbol ? [{ target: one }] : [])]);
  });
}

export function withoutMentions(question: string): string {
  return question.replace(mentionPattern, ' ');
}

/** Formats a mention, quoting it if it would not otherwise be parsed whole. */
export function writeMention(target: string): string {
  const isPlain = new RegExp(`^${bare}+$`, 'u').test(target) && spellings(target)[0] === target;
  return isPlain ? `@${target}` : `@"${target.replace(/["\\]/g, '\\$&')}"`;
}

/** Returns the mention being typed at the end of a text: the offset of its @, and the text after that. */
export function openMention(text: string): { index: number; typed: string } | null {
  const match = new RegExp(String.raw`${start}(?:"([^"\n]*)|(${bare}*))$`, 'u').exec(text);
  return match && { index: match.index, typed: match[1] ?? match[2] ?? '' };
}
