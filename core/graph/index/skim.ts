import { isPlainUtf8 } from '../../reader/decode';
import type { Language } from '../language';
import { isMinified } from '../parse/file-type';
import type { ParsedFile } from '../parse/parsed';
import type { NameRole } from '../skimming';
import { withoutComments } from './comments';
import { hashWords, isWordCharacter } from './words';

/** A file that has been read and not parsed. It is plain UTF-8, and nothing in its text says that it will be skipped. */
export interface SkimmedFile {
  language: Language;
  bytes: Buffer;
  /** The text without most of its comments. */
  code: string;
  words: Int32Array;
  namespaces: string[];
  parse(): ParsedFile;
  /** Checks whether parsing may find a syntax error, or give up. */
  mayBeBroken(): boolean;
}

interface Readers {
  parse(bytes: Buffer): ParsedFile;
  isSound(text: string): boolean;
}

/** Returns `undefined` for a file that has to be parsed at once. */
export function skim(language: Language, bytes: Buffer, readers: Readers): SkimmedFile | undefined {
  const { skimming } = language;
  if (!skimming || !isPlainUtf8(bytes)) return undefined;
  const text = new TextDecoder().decode(bytes);
  if (isMinified(text)) return undefined;
  const code = withoutComments(text, language);
  const namespaces = skimming.namespaces ? skimming.namespaces(code) : [];
  if (!namespaces || skimming.needsParsing?.test(code)) return undefined;
  return { language, bytes, code, words: hashWords(code), namespaces, ...parsingOf(bytes, readers) };
}

function parsingOf(bytes: Buffer, { parse, isSound }: Readers): Pick<SkimmedFile, 'parse' | 'mayBeBroken'> {
  let isBroken: boolean | undefined;
  return {
    parse() {
      const parsed = parse(bytes);
      isBroken = Boolean(parsed.summary.skipped || parsed.summary.hasErrors);
      return parsed;
    },
    mayBeBroken() {
      isBroken ??= !isSound(new TextDecoder().decode(bytes));
      return isBroken;
    },
  };
}

/** A pattern may read far back, so a name that a file has more often than this is taken to match. */
export const maxPlacesTried = 100;

export function matchesAt(place: RegExp, code: string, at: number): boolean {
  place.lastIndex = at;
  return place.test(code);
}

/** Checks whether a text has a name as a whole word, at a place where the sticky pattern matches. */
export function hasNameAt(place: RegExp | undefined, code: string, name: string): boolean {
  if (!/^\w+$/.test(name)) return code.includes(name);
  let tried = 0;
  for (let at = code.indexOf(name); at >= 0; at = code.indexOf(name, at + name.length)) {
    if (isWordCharacter(code.charCodeAt(at - 1)) || isWordCharacter(code.charCodeAt(at + name.length)))
      continue;
    if (!place || ++tried > maxPlacesTried || matchesAt(place, code, at)) return true;
  }
  return false;
}

/** Checks whether a file may give a name this role. */
export function mayHaveName(
  { language: { skimming }, code }: SkimmedFile,
  name: string,
  role: NameRole,
): boolean {
  const sign = skimming?.files[role];
  if (sign === false) return false;
  const isSpelled = name === '' ? role.startsWith('unnamed') : hasNameAt(skimming?.places[role], code, name);
  return (
    (isSpelled || skimming?.unwritten[`${role} ${name}`]?.test(code) === true) && (sign?.test(code) ?? true)
  );
}
