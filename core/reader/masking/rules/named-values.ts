import { type Assignment, findAssignments } from './assignments';
import { isEnvironmentName, secretKindOf } from './names';
import { lineSpans, type Span, type TextKind } from './rule';
import {
  isOrdinaryWord,
  isReference,
  looksGenerated,
  looksGeneratedWithSigns,
  looksLikeKey,
  looksLikePassword,
  looksRandom,
  wordsOf,
} from './value-shapes';

/** Whether an unquoted value is code: a call, a member, an index or a type. */
function isExpression(value: string): boolean {
  const isGenerated = /^(?=.*[a-z])(?=.*[A-Z])(?=.*\d).{8}/.test(value) && looksRandom(value);
  const isCode =
    /^[&*!@$:]*[a-z_][\w$]*(?:[?!]?[([<]|[?!]?\.[a-z_]|::|->)|^[[({:/<=>|\\]|^(?:u?int|float|utf|base|sha|[uif])\d/i;
  return isCode.test(value) && !(isGenerated && !/^[a-z]{3}|\)$/i.test(value));
}

/**
 * Whether the value is only another name, as in `NEW_PASSWORD = "new-password"`, or names the variable that holds
 * the secret.
 */
function isAnotherName({ name, value }: Assignment, kind: TextKind): boolean {
  if (!/^[a-z_.][a-z_.:/|-]*$/i.test(value)) return false;
  if (/^\.|\|/.test(value) || (kind === 'code' && /^[a-z]+\.[a-z.]+$/.test(value))) return true;
  const [own, given] = [wordsOf(name), wordsOf(value)];
  if (given.length > 1 && given.every((word) => own.includes(word))) return true;
  if (!secretKindOf(value) && !/pass|secret|token/i.test(value)) return false;
  const repeatsName = own.length > 1 && own.every((word) => given.includes(word));
  return repeatsName || /^[A-Z]+_[A-Z_]+$|[.:/]/.test(value) || (kind === 'code' && value.startsWith('_'));
}

/** Whether the syntax shows this to be a literal value, and not a variable or a word in a sentence. */
function isPlainValue(
  { name, secretKind, syntax, separator, value, isQuoted, standsAlone, isOption, linePrefix }: Assignment,
  kind: TextKind,
) {
  const isForShell = isEnvironmentName(name);
  const isString = isQuoted && (kind !== 'prose' || isForShell) && !name.endsWith('passwords');
  if (isOption) return !value.startsWith('-') && (syntax !== 'list' || isQuoted);
  switch (syntax) {
    case 'call':
      return isString && /(?:^|\.)(?:set|with|password$)/i.test(name);
    case 'comparison':
      return isString && secretKind === 'password' && !separator.startsWith(' is');
    case 'list':
      return (
        isString && (isForShell ? !isEnvironmentName(value) : /\.(?:put|setProperty)\(.$/.test(linePrefix))
      );
    case 'space':
      if (isQuoted) return isForShell || name === 'PASSWORD' || (standsAlone && kind !== 'prose');
      return kind === 'settings' && standsAlone && (isForShell || /^[a-z_-]+$/.test(name));
    default:
      if (isQuoted) return isString;
      if (kind === 'settings')
        return standsAlone || syntax === 'pair' || /^(?:=|:-?)$/.test(separator) || isForShell;
      return (
        isForShell && (separator === '=' || (standsAlone && separator === ': ')) && /^[a-z]+$/.test(value)
      );
  }
}

/** Several words are a passphrase, unless they read as a label or a sentence. */
function isPassphrase({ name, separator, value, isQuoted }: Assignment): boolean {
  const words = value.split(/\s+/);
  // In a shell, the rest of the line is a command.
  if (!isQuoted && separator === '=' && isEnvironmentName(name) && !/^[a-z ]+$/i.test(value)) return false;
  if (/pass(?:word|phrase)|[(){}<>|=]|[.:?]$|^\W/i.test(value)) return false;
  if (words.some((word) => /[a-z]\d|\d[a-z]/i.test(word))) return true;
  if (isEnvironmentName(name) && !words.some(isOrdinaryWord)) return true;
  const isSentence = words.some(isOrdinaryWord) || !/^[a-z]/.test(value);
  return /passphrase$/i.test(name) ? words.length > 3 || !isSentence : words.length > 2 && !isSentence;
}

function isPassword(assignment: Assignment, kind: TextKind): boolean {
  const { name, syntax, separator, value, isQuoted, isOption, standsAlone } = assignment;
  // A sentence in another script, as in `密码：至少8位`.
  if (!isQuoted && /\P{ASCII}/u.test(name) && /^\P{ASCII}{2}/u.test(value)) return false;
  if (isPlainValue(assignment, kind)) {
    if (/\s/.test(value)) return syntax !== 'space' && isPassphrase(assignment);
    const isLongEnough = value.length >= 4 || (isOption && /^[a-z\d]/.test(value));
    return isLongEnough && !isOrdinaryWord(value) && !isAnotherName(assignment, kind);
  }
  if (!looksLikePassword(value) || /\P{ASCII}/u.test(value)) return false;
  if (isQuoted) return true;
  const isVariable = /^[a-z_]+\d?$|^[A-Z][A-Z\d]*_|^[$@!][a-z_]*\d?$|,|^\w*(?:pass|pwd)[a-z]*$/i;
  if (kind !== 'settings' && isVariable.test(value)) return false;
  if (syntax === 'assignment' || syntax === 'pair' || separator === ':-' || standsAlone) return true;
  const isInSentence = kind === 'settings' ? syntax !== 'call' : separator.startsWith(' is');
  return isInSentence && /[a-z]\d|\d[a-z]/i.test(value) && !isExpression(value);
}

function isToken(assignment: Assignment, kind: TextKind): boolean {
  const { name, value, isQuoted } = assignment;
  if (value.length < 8) return false;
  if (!isPlainValue(assignment, kind) || isAnotherName(assignment, kind)) return false;
  if (/\s/.test(value))
    return isQuoted && /secret(?:.?key)?$|mnemonic$/i.test(name) && !/^[A-Z]|secret$/.test(value);
  if (kind === 'settings' && /^[a-z]{16,}$/.test(value)) return true;
  // A name has its digits in ones and twos, as in `oauth2`, and no punctuation.
  if (/^[\w-]+$/.test(value) ? /\d{3}|\d[a-z]+\d/i.test(value) : /[a-z][!@#$%^&*]/i.test(value)) return true;
  // A parser's `token` and Kubernetes' `secret` are names of things, but not under a name such as these.
  const isCredential =
    /(?:api|jwt|client|app|session|cookie|signing|webhook|auth|access).?(?:secret|token|key)$|secret.?key/i;
  return (
    (isCredential.test(name) || (kind === 'settings' && isEnvironmentName(name))) && !isOrdinaryWord(value)
  );
}

function isPossibleKey({ name, syntax, value }: Assignment): boolean {
  if (isEnvironmentName(name)) {
    if (/PASS(?:WORD|WD)/.test(name) && /[a-z]/i.test(value) && looksLikePassword(value)) return true;
  } else if (syntax === 'list' || syntax === 'call' || syntax === 'space') return false;
  return looksGenerated(value);
}

function isSecret(assignment: Assignment, kind: TextKind): boolean {
  // An arm of a match, as in `Plugin::NativePassword => "native_password"`.
  if (
    assignment.linePrefix.endsWith('::') &&
    assignment.separator.includes('=>') &&
    !looksRandom(assignment.value)
  )
    return false;
  const { name, syntax, secretKind, value, isQuoted, linePrefix } = assignment;
  if (value === '' || isReference(value)) return false;
  // The rest of `${PASSWORD:?missing}`, or of `{password}`.
  if (!isQuoted && (linePrefix.endsWith('${') ? /^[+?]/ : /^\{[\w.]+$/).test(value)) return false;
  if (!isQuoted && (kind !== 'settings' || /[)\]]$|\($/.test(value)) && isExpression(value)) return false;
  const isOneString = isQuoted && (syntax === 'assignment' || isEnvironmentName(name));
  if (isOneString && looksGeneratedWithSigns(value)) return true;
  if (secretKind === 'hint') return isPossibleKey(assignment);
  return looksLikeKey(value) || (secretKind === 'password' ? isPassword : isToken)(assignment, kind);
}

/** A part of a connection string or a query, or a commented-out setting, in a file of any kind. */
function isInString({ separator, linePrefix, value }: Assignment): boolean {
  return separator === '=' && /=[^\s=]+;$|[?&]$|^\s*(?:\/\/|#) $/.test(linePrefix) && !/^\w+[.(]/.test(value);
}

/** Finds the values of names such as `password` or `apiKey`, however they are quoted. */
export function* findNamedValues(text: string, kind: TextKind): Generator<Span> {
  for (const readings of findAssignments(text)) {
    const secret = readings.find((reading) => isSecret(reading, isInString(reading) ? 'settings' : kind));
    if (secret) yield* lineSpans(text.slice(secret.start, secret.end), secret.start);
  }
}
