import { type SecretKind, secretKindOf, secretWord } from './names';
import { anyOf, matchesIn, type Span } from './rule';

/** The syntax that joins a name to its value. */
type Syntax = keyof typeof syntaxes;

/** A value that follows a name, in any syntax. */
export interface Assignment extends Span {
  name: string;
  secretKind: SecretKind;
  syntax: Syntax;
  /** The text between the name and the value. */
  separator: string;
  value: string;
  isQuoted: boolean;
  /** Whether the name begins its line, or an option, and the value ends it. */
  standsAlone: boolean;
  isOption: boolean;
  /** The text on its line before the name. */
  linePrefix: string;
}

/**
 * The separators of each syntax, in the order in which they are tried. A closing quote or bracket may come before
 * each.
 */
const syntaxes = {
  /** The name is itself a value, as in `name: DB_PASSWORD` above `value: …`. */
  pair: [
    /,?\s{1,40}["']?value["']? ?[:=] ?/,
    /,"value":/,
    /<\/(?:key|name)>\s{0,40}<(?:string|value)>/,
    /\s{0,4}\{[^{}]{0,200}?default {0,20}= /,
  ],
  comparison: [/ ?[!=]==? ?/, /\.equals\(/, / is:? /],
  fallback: [/\)?\s{1,40}(?:\|\||\?\?|or|\?:)\s/, /:-/],
  assignment: [
    /(?:: ?[&\w.<>[\]?|' ]{3,24}?| string| As String|\[\d{0,4}\])?[ \t]{0,40}(?::=|\?=|=>|<-|=)[ \t]{0,40}/,
    /\*{0,2}[ \t]{0,40}(?::|：)(?:\*\* )?[ \t]{0,40}/,
  ],
  element: [/(?: [\w:]{1,20}="[^"<>]{0,40}"){0,3}>(?:<!\[CDATA\[)?/],
  call: [/\(/],
  list: [/, ?/],
  space: [/[ \t]{1,40}/],
};

const nameEnd = String.raw`[\w.-]{0,40}`;
const closing = String.raw`\\?["'\x60]?\]?`;
const syntaxNames = Object.keys(syntaxes) as Syntax[];
const separatorPattern = new RegExp(
  `${closing}(?:${syntaxNames.map((name) => `(${anyOf(syntaxes[name])})`).join('|')})`,
  'iy',
);
const namePattern = new RegExp(`(?:${secretWord})${nameEnd}`, 'gi');

const longestValue = 8000;
/** A formatter may have moved it to the next line. */
const quotedValue =
  /\s{0,40}(?:[bur@LN]|SecretStr\(|String::from\(|\()?(?:("""|'''|\\"|&quot;|[“‘])(.*?)(?:\1|[”’])|"((?:[^"\\\r\n]|\\.)*)"|'((?:[^'\\\r\n]|''|\\.)*)'|\x60([^\x60\r\n]*)\x60)/dy;
const blockValue = /[|>][+-]?\r?\n([ \t]+)(\S.*(?:\r?\n\1\S+$)*)/dmy;
/** YAML's value on a line of its own, or the first of a list. */
const nextLineValue = /\r?\n +(?:- )?([^\s:#{[-][^\s:]*)(?<![,;])$/dmy;
const elementValue = /\s{0,40}([^<\r\n]*?)\s*(?:\]\]>)?<\//dy;
/** In a connection string or a URL, it ends where the next name begins. */
const wordValue = /(?:&\w+ )?((?:(?![;&,][\w ]{1,30}=|\\[nr"\r\n]|<\/)[^\s"'\x60，。；])+)/dy;
const lineValue = /(?:&\w+ )?(\S.*?)(?:[ \t]+(?:[#;\\].*)?|\\)?$/dmy;

function spanOf(pattern: RegExp, text: string): Span | undefined {
  pattern.lastIndex = 0;
  const [start, end] = pattern.exec(text)?.indices?.findLast(Boolean) ?? [];
  return start === undefined || end === undefined ? undefined : { start, end };
}

/** The ways to read the value that a text begins with, the longest first. */
function* readValue(rest: string, linePrefix: string, separator: string) {
  const quoted = spanOf(quotedValue, rest);
  if (quoted) {
    // In `"password: " + name + "!"`, the first quote ends a string.
    const quote = rest.charAt(quoted.start - 1);
    const isInside = (linePrefix + separator).split(quote).length % 2 === 0;
    const isBetweenStrings = isInside && /^[\s,;+.)\]}:]/.test(rest.slice(quoted.start));
    const isOnItsLine = /[:=(,]\s*$/.test(separator) || !rest.slice(0, quoted.start).includes('\n');
    if (!isBetweenStrings && isOnItsLine) yield { ...quoted, isQuoted: true };
    return;
  }
  const isElement = /(?:[^=]|^)>$|CDATA\[$/.test(separator);
  const enclosed = spanOf(isElement ? elementValue : blockValue, rest);
  if (enclosed) yield { ...enclosed, isQuoted: true };
  if (enclosed || isElement) return;
  const below = separator === ':' && spanOf(nextLineValue, rest);
  if (below) yield { ...below, isQuoted: false };
  const word = spanOf(wordValue, rest);
  const line = /^[\s-]*$/.test(linePrefix) && spanOf(lineValue, rest);
  if (line) yield { ...line, isQuoted: false };
  if (!word) return;
  const punctuation = /[,;]+$|[)}\]]+[,;]?$/.exec(rest.slice(word.start, word.end).slice(-8))?.[0] ?? '';
  yield { start: word.start, end: word.end - punctuation.length, isQuoted: false };
}

/** For each name that may be a secret's, the ways to read the value that follows it. */
export function* findAssignments(text: string): Generator<Assignment[]> {
  let readTo = 0;
  for (const { 0: tail, index } of matchesIn(text, namePattern)) {
    const afterName = index + tail.length;
    separatorPattern.lastIndex = afterName;
    const separated = separatorPattern.exec(text);
    if (!separated) continue;
    const [separator, syntax] = [separated[0], syntaxNames[separated.slice(1).findIndex(Boolean)] ?? 'space'];
    const from = afterName + separator.length;
    const isStringNext = /["'\x60]/.test(text.slice(from, from + 2));
    if (from < readTo || ((syntax === 'list' || syntax === 'call') && !isStringNext)) continue;
    let nameStart = index;
    while (nameStart > index - 60 && /[\w.-]/.test(text.charAt(nameStart - 1))) nameStart--;
    const written = text.slice(nameStart, afterName);
    const name = written.replace(/^-+/, '');
    const secretKind = secretKindOf(name);
    if (!secretKind) continue;
    const rest = text.slice(from, from + longestValue);
    const before = text.slice(Math.max(0, nameStart - 200), nameStart);
    const linePrefix = before.slice(before.lastIndexOf('\n') + 1);
    const beginsLine = /^[\s#/*-]*(?:(?:export|set|ENV|ARG) )?["']?$/.test(linePrefix);
    const readings = Array.from(readValue(rest, linePrefix, separator), ({ start, end, isQuoted }) => ({
      ...{ name, secretKind, syntax, separator, isQuoted, start: from + start, end: from + end },
      linePrefix,
      value: rest.slice(start, end).replace(/\r?\n\s*/g, ''),
      standsAlone: beginsLine && /^["']?;?[ \t]*(?:[\r\n#\\]|$)/.test(rest.slice(end, end + 80)),
      isOption: written.startsWith('--') || /^-\w*pass\w*$/i.test(written),
    }));
    // A name inside a long value is part of it, and reading on from each would take quadratic time.
    if (readings.every(({ value }) => value.length > 400)) readTo = readings.at(-1)?.end ?? readTo;
    yield readings;
  }
}
