import { type Assignment, findAssignments } from './assignments';
import {
  isOrdinaryWord,
  isReference,
  looksGeneratedWithSigns,
  looksLikeKey,
  looksLikePassword,
  looksRandom,
  wordsOf,
} from './looks';
import { isEnvironmentName, meaningOf } from './names';
import type { Span, TextKind } from './rule';

/** A call, a member, an index or a type, where a value has no quotes. */
function isExpression(value: string): boolean {
  const isGenerated = /^(?=.*[a-z])(?=.*[A-Z])(?=.*\d).{8}/.test(value) && looksRandom(value);
  const isCode =
    /^[&*!@$:]*[a-z_][\w$]*(?:[?!]?[([<]|[?!]?\.[a-z_]|::|->)|^[[({:/<=>|\\]|^(?:u?int|float|utf|base|sha|[uif])\d/i;
  return isCode.test(value) && !(isGenerated && !/^[a-z]{3}|\)$/i.test(value));
}

/** As in `NEW_PASSWORD = "new-password"`, or the name of a variable that holds the secret. */
function isAnotherName({ name, value }: Assignment, kind: TextKind): boolean {
  if (!/^[a-z_.][a-z_.:/|-]*$/i.test(value)) return false;
  if (/^\.|\|/.test(value) || (kind === 'code' && /^[a-z]+\.[a-z.]+$/.test(value))) return true;
  const [own, given] = [wordsOf(name), wordsOf(value)];
  if (given.length > 1 && given.every((word) => own.includes(word))) return true;
  if (!meaningOf(value) && !/pass|secret|token/i.test(value)) return false;
  const repeatsName = own.length > 1 && own.every((word) => given.includes(word));
  return repeatsName || /^[A-Z]+_[A-Z_]+$|[.:/]/.test(value) || (kind === 'code' && value.startsWith('_'));
}

/** Whether nothing but the value can stand here: it is no variable, and no word of a sentence. */
function isPlainValue(
  { name, meaning, link, sign, value, isQuoted, standsAlone, isOption, lead }: Assignment,
  kind: TextKind,
) {
  const isForShell = isEnvironmentName(name);
  const isString = isQuoted && (kind !== 'prose' || isForShell) && !name.endsWith('passwords');
  if (isOption) return !value.startsWith('-') && (link !== 'list' || isQuoted);
  switch (link) {
    case 'call':
      return isString && /(?:^|\.)(?:set|with|password$)/i.test(name);
    case 'comparison':
      return isString && meaning === 'password' && !sign.startsWith(' is');
    case 'list':
      return isString && (isForShell ? !isEnvironmentName(value) : /\.(?:put|setProperty)\(.$/.test(lead));
    case 'space':
      if (isQuoted) return isForShell || name === 'PASSWORD' || (standsAlone && kind !== 'prose');
      return kind === 'settings' && standsAlone && (isForShell || /^[a-z_-]+$/.test(name));
    default:
      if (isQuoted) return isString;
      if (kind === 'settings')
        return standsAlone || link === 'pair' || /^(?:=|:-?)$/.test(sign) || isForShell;
      return isForShell && (sign === '=' || (standsAlone && sign === ': ')) && /^[a-z]+$/.test(value);
  }
}

/** Several words are a passphrase, unless they read as a label or a sentence. */
function isPassphrase({ name, sign, value, isQuoted }: Assignment): boolean {
  const words = value.split(/\s+/);
  // In a shell, the rest of the line is a command.
  if (!isQuoted && sign === '=' && isEnvironmentName(name) && !/^[a-z ]+$/i.test(value)) return false;
  if (/pass(?:word|phrase)|[(){}<>|=]|[.:?]$|^\W/i.test(value)) return false;
  if (words.some((word) => /[a-z]\d|\d[a-z]/i.test(word))) return true;
  if (isEnvironmentName(name) && !words.some(isOrdinaryWord)) return true;
  const isSentence = words.some(isOrdinaryWord) || !/^[a-z]/.test(value);
  return /passphrase$/i.test(name) ? words.length > 3 || !isSentence : words.length > 2 && !isSentence;
}

function isPassword(assignment: Assignment, kind: TextKind): boolean {
  const { link, sign, value, isQuoted, isOption, standsAlone } = assignment;
  if (isPlainValue(assignment, kind)) {
    if (/\s/.test(value)) return link !== 'space' && isPassphrase(assignment);
    const isLongEnough = value.length >= 4 || (isOption && /^[a-z\d]/.test(value));
    return isLongEnough && !isOrdinaryWord(value) && !isAnotherName(assignment, kind);
  }
  if (!looksLikePassword(value) || /\P{ASCII}/u.test(value)) return false;
  if (isQuoted) return true;
  const isVariable = /^[a-z_]+\d?$|^[A-Z][A-Z\d]*_|^[$@!][a-z_]*\d?$|,|^\w*(?:pass|pwd)[a-z]*$/i;
  if (kind !== 'settings' && isVariable.test(value)) return false;
  if (link === 'assignment' || link === 'pair' || sign === ':-' || standsAlone) return true;
  const isInSentence = kind === 'settings' ? link !== 'call' : sign.startsWith(' is');
  return isInSentence && /[a-z]\d|\d[a-z]/i.test(value) && !isExpression(value);
}

function isToken(assignment: Assignment, kind: TextKind): boolean {
  const { name, value, isQuoted } = assignment;
  if (value.length < 8) return false;
  if (!isPlainValue(assignment, kind) || isAnotherName(assignment, kind)) return false;
  if (/\s/.test(value))
    return isQuoted && /secret(?:.?key)?$|mnemonic$/i.test(name) && !/^[A-Z]|secret$/.test(value);
  if (kind === 'settings' && /^[a-z]{16,}$/.test(value)) return true;
  // A name has its digits in ones and twos, as in `oauth2`, and no sign.
  if (/^[\w-]+$/.test(value) ? /\d{3}|\d[a-z]+\d/i.test(value) : /[a-z][!@#$%^&*]/i.test(value)) return true;
  // A parser's `token` and Kubernetes' `secret` are names of things, but not under a name such as these.
  const isCredential =
    /(?:api|jwt|client|app|session|cookie|signing|webhook|auth|access).?(?:secret|token|key)$|secret.?key/i;
  return (
    (isCredential.test(name) || (kind === 'settings' && isEnvironmentName(name))) && !isOrdinaryWord(value)
  );
}

function isHintedKey({ name, link, value }: Assignment): boolean {
  if (isEnvironmentName(name)) {
    if (/PASS(?:WORD|WD)/.test(name) && /[a-z]/i.test(value) && looksLikePassword(value)) return true;
  } else if (link === 'list' || link === 'call' || link === 'space') return false;
  return looksLikeKey(value) && /[A-Za-z\d+/]{16}|^[\da-f-]{36}$/.test(value);
}

function isSecret(assignment: Assignment, kind: TextKind): boolean {
  // An arm of a match, as in `Plugin::NativePassword => "native_password"`.
  if (assignment.lead.endsWith('::') && assignment.sign.includes('=>') && !looksRandom(assignment.value))
    return false;
  const { name, link, meaning, value, isQuoted, lead } = assignment;
  if (value === '' || isReference(value)) return false;
  // The rest of `${PASSWORD:?missing}`, or of `{password}`.
  if (!isQuoted && (lead.endsWith('${') ? /^[+?]/ : /^\{[\w.]+$/).test(value)) return false;
  if (!isQuoted && (kind !== 'settings' || /[)\]]$|\($/.test(value)) && isExpression(value)) return false;
  const isOneString = isQuoted && (link === 'assignment' || isEnvironmentName(name));
  if (isOneString && looksGeneratedWithSigns(value)) return true;
  if (meaning === 'hint') return isHintedKey(assignment);
  return looksLikeKey(value) || (meaning === 'password' ? isPassword : isToken)(assignment, kind);
}

/** A part of a connection string or a query, or a commented-out setting, in a file of any kind. */
function isInString({ sign, lead, value }: Assignment): boolean {
  return sign === '=' && /=[^\s=]+;$|[?&]$|^\s*(?:\/\/|#) $/.test(lead) && !/^\w+[.(]/.test(value);
}

/** Values that a name such as `password` or `apiKey` gives away, under any quoting. */
export function* findNamedValues(text: string, kind: TextKind): Generator<Span> {
  for (const readings of findAssignments(text)) {
    const secret = readings.find((reading) => isSecret(reading, isInString(reading) ? 'settings' : kind));
    if (secret) yield { start: secret.start, end: secret.end };
  }
}
