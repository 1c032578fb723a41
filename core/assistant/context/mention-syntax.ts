import type { LineRange } from '../../schemas/citation';

/** What follows an @: a file, a folder, a symbol or a commit. `path#Name` is a symbol in one file. */
export interface Mention {
  target: string;
  symbol?: string;
  lines?: LineRange;
}

const bare = '[^\\s"`,;，。；：？！、（）「」“”]';
/** Not after a letter, which would make it a mail address. Chinese puts no space before it. */
const start = String.raw`(?<![\w@/.+-])@`;
const mentionPattern = new RegExp(
  String.raw`${start}(?:("(?:[^"\\\n]|\\.)+")(:\d+(?:-\d+)?)?|(${bare}+))`,
  'gu',
);
const mostSpellings = 3;

function toMention(text: string): Mention {
  const [, target = text, first, last = first, symbol] =
    /^(.+?)(?::([1-9]\d{0,8})(?:-([1-9]\d{0,8}))?|#([^#/]+))$/s.exec(text) ?? [];
  const [startLine = 1, endLine = 1] = [Number(first), Number(last)].sort((one, other) => one - other);
  return { target, ...(symbol && { symbol }), ...(first && { lines: { startLine, endLine } }) };
}

/** A mention has no closing mark, so the sentence may go on inside it: `@a.ts?` or `@a.ts是什么`. */
function spellings(text: string): string[] {
  const beforeChinese = [...text.matchAll(/(?<=\w)\P{ASCII}/gu)].map(({ index }) => text.slice(0, index));
  const all = [text.replace(/(?:'s|[.:?!)\]}'(])+$/, ''), text, ...beforeChinese.toReversed()];
  return [...new Set(all)].filter(Boolean).slice(0, mostSpellings);
}

function unquoted(quoted: string): string {
  return quoted.slice(1, -1).replace(/\\(.)/g, '$1');
}

/** For each @ in a question, what it may mean, likeliest first. One inside code is only code. */
export function mentionsIn(question: string): Mention[][] {
  const prose = question.replace(/```.*?(?:```|$)|`[^`\n]*`/gs, ' ');
  const found = new Map([...prose.matchAll(mentionPattern)].map((match) => [match[0], match]));
  return [...found.values()].map(([, quoted, lines = '', text = '']) => {
    const written = quoted ? [unquoted(quoted) + lines] : spellings(text);
    // A file's own name may hold a # too.
    return written.flatMap((one) => [toMention(one), ...(toMention(one).symbol ? [{ target: one }] : [])]);
  });
}

export function withoutMentions(question: string): string {
  return question.replace(mentionPattern, ' ');
}

/** How to write a mention so that it is read back whole. */
export function writeMention(target: string): string {
  const isPlain = new RegExp(`^${bare}+$`, 'u').test(target) && spellings(target)[0] === target;
  return isPlain ? `@${target}` : `@"${target.replace(/["\\]/g, '\\$&')}"`;
}

/** The mention that is being typed at the end of a text: where its @ is, and what follows that. */
export function openMention(text: string): { index: number; typed: string } | null {
  const match = new RegExp(String.raw`${start}(?:"([^"\n]*)|(${bare}*))$`, 'u').exec(text);
  return match && { index: match.index, typed: match[1] ?? match[2] ?? '' };
}
