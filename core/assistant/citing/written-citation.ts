import type { LineRange } from '../../schemas/citation';

/** A citation as a model wrote it. Any part may be missing, truncated or wrong. */
export interface WrittenCitation {
  /** The possible readings of the path, with the most likely first. */
  paths: string[];
  lines?: LineRange | undefined;
  repositoryId?: string | undefined;
  sha256?: string | undefined;
  rev?: string | undefined;
  stage?: number | undefined;
}

/** Matches the citation scheme and its common misspellings. */
export const schemePattern = String.raw`gitmanager(?:\\?[-_]?source)?:\/+`;
/** Matches the dash in a range. Models also write a non-breaking hyphen, a minus sign and Chinese forms. */
export const dashPattern = String.raw`(?:[\p{Pd}−~～至到]|\.\.)`;
/** Matches `3`, `3-9`, `L3–L9` and `3 - 9`, but not the range in `3 - 9 callers`. It needs the `u` flag. */
export const linesPattern = String.raw`L?\d{1,9}(?:(?:${dashPattern}| – | (?:${dashPattern}|to) (?!\d+ ?[A-Za-z]))L?\d{1,9})?(?!\d)`;

/** Matches what follows a path to name a version of the file, as `Ledger.nameOf` writes it. */
const versionAtEnd = /@(?:([0-9a-f]{4,64})|index([1-3]?))$/;

/** Splits `path@version` into the path and the parts of a citation that the version gives. */
export function splitVersion(name: string): { path: string } & Pick<WrittenCitation, 'rev' | 'stage'> {
  const { 1: rev, 2: stage, index } = versionAtEnd.exec(name) ?? { index: name.length, 1: '', 2: undefined };
  return {
    path: name.slice(0, index),
    ...(rev && { rev }),
    ...(stage !== undefined && { stage: Number(stage) }),
  };
}

const scheme = new RegExp(`^${schemePattern}`, 'i');
const linesAtEnd = new RegExp(`^(.*?)[:#](${linesPattern})\\x60?$`, 'su');

/** Parses a range of lines as written, even if no file could have such lines. */
export function parseLineRange(text: string | undefined): LineRange | undefined {
  const [startLine, endLine] = text?.match(/\d{1,9}/g)?.map(Number) ?? [];
  return startLine === undefined ? undefined : { startLine, endLine: endLine ?? startLine };
}

/** Decodes percent escapes, and leaves a stray `%` as it is. */
function decodeLeniently(text: string): string {
  return text.replace(/(?:%[0-9a-f]{2})+/gi, (escapes) => {
    const bytes = escapes.split('%').slice(1);
    return new TextDecoder('utf-8', { ignoreBOM: true }).decode(
      Uint8Array.from(bytes, (byte) => Number.parseInt(byte, 16)),
    );
  });
}

export function normalizePath(path: string): string {
  return path
    .replace(/\\([_*[\]()])/g, '$1')
    .replaceAll('\\', '/')
    .replace(/^\.?\//, '');
}

function spellings(encoded: string): string[] {
  const once = decodeLeniently(encoded);
  const paths = [once, encoded, decodeLeniently(once), once.replaceAll('+', ' ')];
  return [...new Set([...paths, ...paths.map(normalizePath)])].filter(Boolean);
}

export function hasOurScheme(address: string): boolean {
  return scheme.test(address);
}

/**
 * Parses a link's address, which is a citation URI or a file path. The label supplies only what the address
 * lacks.
 */
export function parseAddress(address: string, label = ''): WrittenCitation {
  const [, beforeQuery = '', query = ''] =
    /^(.*?)(?:(?:\?|&(?=\w+=))(.*))?$/s.exec(address.replace(scheme, '')) ?? [];
  const parameters = decodeLeniently(query);
  const parameter = (name: string) =>
    new RegExp(`(?:^|[?&;])(?:${name})=([^?&;#]*)`, 'i').exec(parameters)?.[1];
  const [, location = beforeQuery, ownLines] = linesAtEnd.exec(beforeQuery) ?? [];
  const [, labelPath = '', labelLines] = linesAtEnd.exec(label.replace(/^`/, '')) ?? [];
  const [, host = '', rest = ''] = (hasOurScheme(address) && /^([^/]*)\/(.*)$/s.exec(location)) || [];
  const repositoryId = /^[0-9a-f]{6,}$/.test(host) ? host : undefined;
  // A link of ours gives its version in the query, so an `@` in its path is a part of the name.
  const { path: bare, ...version } = query ? { path: location } : splitVersion(location || labelPath);
  const paths = (repositoryId ? [rest, location] : [bare, rest]).flatMap(spellings);
  const stage = /^[0-3]$/.exec(parameter('stage') ?? '');
  return {
    paths: paths.length > 0 ? paths : spellings(labelPath),
    lines:
      parseLineRange(parameter('lines?')) ??
      parseLineRange(ownLines ?? /#(L\d.*)/.exec(query)?.[1] ?? labelLines),
    repositoryId,
    sha256: /^[0-9a-f]+/.exec(parameter('sha256|sha|hash')?.toLowerCase() ?? '')?.[0],
    rev: parameter('rev') || undefined,
    stage: stage ? Number(stage[0]) : undefined,
    ...version,
  };
}
