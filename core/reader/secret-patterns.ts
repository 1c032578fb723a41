/** Where a secret stands in a text. It never holds a line end. */
export interface Span {
  start: number;
  end: number;
}

interface Rule {
  /** The last group that matched is the secret. It has no look-around, so that ripgrep can read it too. */
  pattern: RegExp;
  accepts(value: string, match: RegExpExecArray): boolean;
}

const issuedTokens = [
  /(?:AKIA|ASIA)[A-Z0-9]{16}\b/,
  /(?:LTAI|AKID)[A-Za-z0-9]{12,}/,
  /(?:gh[pousr]|npm|hf|gsk|whsec|dop_v1|shp(?:at|ss|ca)|lin_api)_[A-Za-z0-9]{20,}/,
  /[sr]k_(?:live|test)_[A-Za-z0-9]{16,}/,
  /(?:github_pat_|dckr_pat_|gl(?:pat|rt|dt)-|GOCSPX-|ya29\.|hvs\.|pypi-AgE|AGE-SECRET-KEY-1)[\w-]{20,}/,
  /(?:xox[abeprs]|xapp)-\d[\w-]{10,}/,
  /AIza[\w-]{30,}/,
  /(?:sk|xai)-[\w-]{20,}/,
  /\d{8,10}:AA[\w-]{33}/,
  /SG\.[\w-]{20,}\.[\w-]{20,}/,
  /eyJ[\w-]{10,400}\.eyJ[\w-]{8,}\.[\w-]{10,}/,
];

const keyName =
  '(?:secret|token|credentials?|(?:api|app|access|account|auth|client|private|signing|encryption|master|license|subscription)[_-]?key)';
const passwordName = '(?:pass(?:word|wd|phrase)|pwd|_pass)';
const nameEnd = String.raw`(?:[_-]?(?:key|base|data|value|\d)){0,2}`;
/** What joins a name to its value in code, JSON, YAML, XML, a call's arguments and a shell. */
const assigned = [
  String.raw`["'\]]{0,2}(?:(?:: ?[&\w]{3,6}| string|\[\])? {0,40}(?::=|=>|=)|[ \t]{0,40}:)[ \t]{0,40}`,
  `["'], ?`,
  String.raw`["']?\s{1,40}value(?:=|: )`,
  '[>( ]',
].join('|');
/** In quotes, which a formatter may have moved to the next line, or bare. */
const value = String.raw`(?:\s{0,40}[bu@]?\\?["'\x60]([^\s"'\x60\\]{6,})|([^\s"'\x60\\<>,;&]{6,}))`;

/** The digits, capitals and small letters of a made-up value alternate far more often than those of words. */
function looksRandom(text: string): boolean {
  const runs = text.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g) ?? [];
  const meanRun = runs.join('').length / runs.length;
  return /\d/.test(text) ? /[a-z]/i.test(text) && meanRun < 3.6 : meanRun < 2.8;
}

/** A variable, a template, a path, or a stand-in for a value. */
function isReference(text: string): boolean {
  return /^[$%{[(*#:.~^/-]|[$#]\{|\{\{|:\/\/|\*{3}|\.{3}|x{5}|^(?:your|my)[_-]/i.test(text);
}

function isKey(text: string): boolean {
  const isEncoded = /^[\w+/=.~:%-]+$/.test(text) && !/:\/\/|^[a-z_]\w*(?:(?:\.|::)[a-z_]+)+$/i.test(text);
  return text.length >= 16 && isEncoded && (looksRandom(text) || /^(?=.*\d)[\da-f-]{32,}$/i.test(text));
}

function isAssignedKey(text: string, match: RegExpExecArray): boolean {
  const { 2: quoted, index, input } = match;
  if (/public_?(?:key)?_?$/i.test(input.slice(Math.max(0, index - 11), index))) return false;
  const isGenerated =
    quoted !== undefined && text.length >= 32 && !/:\/\/|[{}]/.test(text) && looksRandom(text);
  // As in `supersecret12345`. A name has its digits in ones and twos.
  const isChosen = quoted !== undefined && /^[a-z][\w-]{7,}\d{3}[\w-]*$/i.test(text);
  return isKey(text) || isGenerated || isChosen;
}

/** People choose passwords, so one is known by where it stands more than by how it looks. */
function isAssignedPassword(text: string, match: RegExpExecArray): boolean {
  const [whole, joint = '', quoted] = match;
  if (isKey(text)) return true;
  const after = match.input.slice(match.index + whole.length, match.index + whole.length + 3);
  if (isReference(text) || /\P{ASCII}/u.test(text)) return false;
  if (quoted && /^[a-z]{10,}$/.test(text))
    return /[:=]/.test(joint) && !/pass/.test(text) && !/^\s/.test(after);
  if (!/\d|[!@#$%^*]./.test(text)) return false;
  if (quoted) return !/^\s/.test(after) && !/^(?:new|old)?_?password\d$/i.test(text);
  const isCode = /[()[\]{}]|\.[a-z_]|^(?:u?int|utf|base|sha)\d|(?:password|pwd)\d$/i.test(text);
  const endsValue = joint === '=' || joint === '>' || /^(?:[\r\n]|$| +#)/.test(after);
  return !isCode && endsValue && /[:=>] *$/.test(joint);
}

const rules: readonly Rule[] = [
  {
    // A token may follow the `\n` of a string, or the `%3D` of a URL.
    pattern: new RegExp(
      String.raw`(?:\b|_|\\[nrt]|%3D)(${issuedTokens.map(({ source }) => source).join('|')})`,
      'dg',
    ),
    // `sk-fading-circle-small` is a CSS class.
    accepts: (text) => /[\dA-Z]|[a-z]{20}/.test(text),
  },
  {
    pattern: /(?:hooks\.slack\.com\/services|discord(?:app)?\.com\/api\/webhooks)\/([\w/-]{30,})/dg,
    accepts: looksRandom,
  },
  {
    pattern: /:\/\/[^\s/:@"'<>]{0,200}:([^\s/"'<>]{3,400})@/dg,
    accepts: (text) => !isReference(text) && !/^(?:pass(?:word|wd)?|pwd|secret|token)$/i.test(text),
  },
  { pattern: /https?:\/\/(\w{20,200}):?@/dg, accepts: looksRandom },
  { pattern: /(?:Bearer |Basic |"auth": ?"|[?&](?:sig|key)=)([\w+/=.~%-]{16,})/dg, accepts: isKey },
  { pattern: new RegExp(`${keyName}${nameEnd}(${assigned})${value}`, 'dgi'), accepts: isAssignedKey },
  {
    pattern: new RegExp(`${passwordName}${nameEnd}(${assigned})${value}`, 'dgi'),
    accepts: isAssignedPassword,
  },
];

const keyStart = /-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----/g;
const longestKey = 20_000;
const keyCutShort = /^(?:(?:\\[rn]|[^\w+/\\]|[+\\] ?){1,80}[A-Za-z0-9+/=]{16,})+/;

/** A key's own characters, whatever quotes, escapes and indentation the file wraps its lines in. */
function* privateKeysIn(text: string): Generator<Span> {
  for (const { 0: armour, index } of text.matchAll(keyStart)) {
    const from = index + armour.length;
    const rest = text.slice(from, from + longestKey);
    const next = /-----(BEGIN|END) /.exec(rest);
    const body = next?.[1] === 'END' ? rest.slice(0, next.index) : (keyCutShort.exec(rest)?.[0] ?? '');
    if (!/[A-Za-z0-9+/]{40}/.test(body) && !/^(?:\s|\\[rn])+[A-Za-z0-9+/]{8}/.test(body)) continue;
    for (const { 1: run = '', index: at } of body.matchAll(/\\+[rn]|((?:[A-Za-z0-9+/=]|\\\/)+)/g)) {
      const isWord = /^(?:[A-Z]?[a-z]{0,15}|[+/=]+)$/.test(run);
      if (!isWord) yield { start: from + at, end: from + at + run.length };
    }
  }
}

/** Every key, token and password that is known by its form or its name. In order, and apart. */
export function findSecrets(text: string): Span[] {
  const found = [...privateKeysIn(text)];
  for (const { pattern, accepts } of rules) {
    for (const match of text.matchAll(pattern)) {
      const [start = 0, end = 0] = match.indices?.findLast(Boolean) ?? [];
      if (accepts(text.slice(start, end), match)) found.push({ start, end });
    }
  }
  const spans: Span[] = [];
  for (const span of found.sort((one, other) => one.start - other.start)) {
    const last = spans.at(-1);
    if (last && span.start <= last.end) last.end = Math.max(last.end, span.end);
    else spans.push(span);
  }
  return spans;
}

/** For ripgrep, which sees a line at a time: a file that matches none of these holds nothing to mask. */
export const secretExpressions = [
  keyStart.source,
  ...rules.map(({ pattern }) => pattern.source),
  String.raw`(?:${keyName}|${passwordName})${nameEnd}(?:${assigned})?["']?\s*$`,
].map((source) => `(?i-u:${source})`);
