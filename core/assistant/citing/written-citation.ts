import type { LineRange } from '../../schemas/citation';

/** What a model wrote for a citation. Any part may be missing, cut short or wrong. */
export interface Reference {
  /** The ways to read its path, the likeliest first. */
  paths: string[];
  lines?: LineRange | undefined;
  repositoryId?: string | undefined;
  sha256?: string | undefined;
  rev?: string | undefined;
  stage?: number | undefined;
}

/** Our scheme, and the ways in which it gets misspelt. */
export const schemePattern = String.raw`gitmanager(?:\\?[-_]?source)?:\/+`;
/** Models also write a hyphen that does not break, a minus sign, and the Chinese forms. */
export const dashPattern = String.raw`(?:[\p{Pd}−~～至到]|\.\.)`;
/** `3`, `3-9`, `L3–L9`, and `3 - 9` unless it goes on as in `3 - 9 callers`. It needs the `u` flag. */
export const linesPattern = String.raw`L?\d{1,9}(?:(?:${dashPattern}| – | (?:${dashPattern}|to) (?!\d+ ?[A-Za-z]))L?\d{1,9})?(?!\d)`;

const scheme = new RegExp(`^${schemePattern}`, 'i');
const linesAtEnd = new RegExp(`^(.*?)[:#](${linesPattern})\\x60?$`, 'su');

/** As written, even if no file can have such lines. */
export function readLines(text: string | undefined): LineRange | undefined {
  const [startLine, endLine] = text?.match(/\d{1,9}/g)?.map(Number) ?? [];
  return startLine === undefined ? undefined : { startLine, endLine: endLine ?? startLine };
}

/** A stray `%` stays as it is. */
function decodeLeniently(text: string): string {
  return text.replace(/(?:%[0-9a-f]{2})+/gi, (escapes) => {
    const bytes = escapes.split('%').slice(1);
    return new TextDecoder('utf-8', { ignoreBOM: true }).decode(
      Uint8Array.from(bytes, (byte) => Number.parseInt(byte, 16)),
    );
  });
}

export function tidyPath(path: string): string {
  return path
    .replace(/\\([_*[\]()])/g, '$1')
    .replaceAll('\\', '/')
    .replace(/^\.?\//, '');
}

function spellings(encoded: string): string[] {
  const once = decodeLeniently(encoded);
  const paths = [once, encoded, decodeLeniently(once), once.replaceAll('+', ' ')];
  return [...new Set([...paths, ...paths.map(tidyPath)])].filter(Boolean);
}

export function hasOurScheme(address: string): boolean {
  return scheme.test(address);
}

/** Reads a link's address, ours or a file's path. Its label is used only for what the address lacks. */
export function readAddress(address: string, label = ''): Reference {
  const [, place = '', query = ''] =
    /^(.*?)(?:(?:\?|&(?=\w+=))(.*))?$/s.exec(address.replace(scheme, '')) ?? [];
  const parameters = decodeLeniently(query);
  const parameter = (name: string) =>
    new RegExp(`(?:^|[?&;])(?:${name})=([^?&;#]*)`, 'i').exec(parameters)?.[1];
  const [, location = place, ownLines] = linesAtEnd.exec(place) ?? [];
  const [, labelPath = '', labelLines] = linesAtEnd.exec(label.replace(/^`/, '')) ?? [];
  const [, host = '', rest = ''] = (hasOurScheme(address) && /^([^/]*)\/(.*)$/s.exec(location)) || [];
  const repositoryId = /^[0-9a-f]{6,}$/.test(host) ? host : undefined;
  const paths = (repositoryId ? [rest, location] : [location, rest]).flatMap(spellings);
  const stage = /^[0-3]$/.exec(parameter('stage') ?? '');
  return {
    paths: paths.length > 0 ? paths : spellings(labelPath),
    lines: readLines(parameter('lines?')) ?? readLines(ownLines ?? /#(L\d.*)/.exec(query)?.[1] ?? labelLines),
    repositoryId,
    sha256: /^[0-9a-f]+/.exec(parameter('sha256|sha|hash')?.toLowerCase() ?? '')?.[0],
    rev: parameter('rev') || undefined,
    stage: stage ? Number(stage[0]) : undefined,
  };
}
