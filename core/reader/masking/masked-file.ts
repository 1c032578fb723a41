import { hash } from 'node:crypto';
import { withoutLineEnd } from '../../schemas/text';
import { keyedHash } from '../../settings/keyed-hash';
import { decodeAs, linesOf } from '../decode';
import { findSecrets, maskSpans, mergeSpans } from './masking';
import type { Span, TextKind } from './rules/rule';
import { textKindOf } from './rules/text-kind';

/**
 * The encodings that can differ on where a secret is. Some take the next letter as part of a character, and the rules
 * know Chinese names and punctuation. Windows-1252 stands for all those with one byte to a character.
 */
const rivalEncodings = ['utf-8', 'windows-1252', 'gbk', 'big5', 'shift_jis', 'euc-jp', 'euc-kr'];

/** The secrets of each line that has any, joined, by the line's index. */
function secretsByLine(text: string, spans: readonly Span[]): Map<number, string> {
  const byLine = new Map<number, string>();
  let [line, lineEnd] = [0, text.indexOf('\n')];
  for (const { start, end } of spans) {
    for (; lineEnd !== -1 && lineEnd < start; line++) lineEnd = text.indexOf('\n', lineEnd + 1);
    byLine.set(line, `${byLine.get(line) ?? ''}\n${text.slice(start, end)}`);
  }
  return byLine;
}

/** The lines of a text whose encoding was guessed in which another encoding shows secrets that the guess does not. */
export function findMisreadLines(text: string, kind: TextKind, bytes: Buffer): Span[] {
  const secretsIn = (reading: string) => secretsByLine(reading, findSecrets(reading, kind));
  const own = secretsIn(text);
  const misread = new Set<number>();
  for (const encoding of rivalEncodings) {
    for (const [line, secrets] of secretsIn(decodeAs(bytes, encoding)))
      if (own.get(line) !== secrets) misread.add(line);
  }
  let next = 0;
  return linesOf(text).flatMap((line, index) => {
    const start = next;
    next += line.length;
    return misread.has(index) ? { start, end: start + withoutLineEnd(line).length } : [];
  });
}

/** Finds the secrets in a file's text. If its encoding was guessed, pass the bytes, so that a wrong guess hides none. */
export function findFileSecrets(path: string, text: string, guessedFrom?: Buffer): Span[] {
  const kind = textKindOf(path);
  const secrets = findSecrets(text, kind);
  return guessedFrom ? mergeSpans([...secrets, ...findMisreadLines(text, kind, guessedFrom)]) : secrets;
}

/** Where the secrets are in the texts that were masked lately, by hash. Looking takes many times as long as hashing. */
const knownSecrets = new Map<string, Span[]>();
const mostSpansKept = 50_000;
let spansKept = 0;

export function maskFile(path: string, text: string, guessedFrom?: Buffer): string {
  const key = JSON.stringify([path, hash('sha256', text), guessedFrom && hash('sha256', guessedFrom)]);
  let spans = knownSecrets.get(key);
  if (!spans) {
    spans = findFileSecrets(path, text, guessedFrom);
    if (spansKept > mostSpansKept) {
      knownSecrets.clear();
      spansKept = 0;
    }
    knownSecrets.set(key, spans);
    // A text with no secret takes some room too.
    spansKept += spans.length + 2;
  }
  return maskSpans(text, spans);
}

/**
 * Replaces the SHA-256 of a file that holds a secret. The plain hash and the rest of the file would confirm a
 * guess.
 */
export function keyedSha256(path: string, sha256: string): string {
  return keyedHash('file', path, sha256);
}

/** The lines from which a citation's anchor is computed. A line with a secret is replaced by its keyed hash. */
export function anchorLines(path: string, raw: readonly string[], masked: readonly string[]) {
  return raw.map((line, index) =>
    withoutLineEnd(line) === withoutLineEnd(masked[index] ?? '')
      ? line
      : keyedHash('line', path, withoutLineEnd(line)),
  );
}
