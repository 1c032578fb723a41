import { XMLParser } from 'fast-xml-parser';
import { z } from 'zod';
import { decodeAs, detectEncoding } from '../../reader/decode';

/** Maps the number of each executable line to whether it ran. */
export type LineCoverage = Map<number, boolean>;

export interface ParsedReport {
  /** Keyed by the path written in the report, which may be a path on another machine. */
  files: Map<string, LineCoverage>;
  /** The folders that those paths are relative to. */
  sources: string[];
}

/** Records a line's hit count. A report can list a file once for each test or class, so any hit counts. */
function addLine({ files }: ParsedReport, path: string, line: number, hits: number): void {
  const lines = files.get(path) ?? new Map();
  files.set(path, lines.set(line, hits > 0 || lines.get(line) === true));
}

function parseLcov(text: string): ParsedReport {
  const report: ParsedReport = { files: new Map(), sources: [] };
  let path: string | undefined;
  for (const [, file, line, hits] of text.matchAll(/^(?:SF:(.+)|DA:(\d+),(\d+))/gm)) {
    if (file) path = file.trim();
    else if (path) addLine(report, path, Number(line), Number(hits));
  }
  return report;
}

/** Parses the profile of `go test -coverprofile`, which gives a count for each block of lines. */
function parseGoProfile(text: string): ParsedReport {
  const report: ParsedReport = { files: new Map(), sources: [] };
  for (const [, path = '', first, last, hits] of text.matchAll(/^(.+):(\d+)\.\d+,(\d+)\.\d+ \d+ (\d+)/gm))
    for (let line = Number(first); line <= Number(last); line++) addLine(report, path, line, Number(hits));
  return report;
}

/**
 * Returns a schema for the child elements with this name. The XML parser gives one child as an object, and no
 * children as an empty string.
 */
function listOf<Item extends z.ZodType>(name: string, item: Item) {
  return z
    .unknown()
    .optional()
    .transform((parent): unknown[] => [Object(parent)[name] ?? []].flat())
    .pipe(z.array(item));
}

const lineSchema = z.object({ number: z.coerce.number(), hits: z.coerce.number() });
const classSchema = z.object({ filename: z.string(), lines: listOf('line', lineSchema) });
const coberturaSchema = z.object({
  sources: listOf('source', z.string()),
  packages: listOf('package', z.object({ classes: listOf('class', classSchema) })),
});

function parseCobertura(text: string): ParsedReport {
  const parser = new XMLParser({ ignoreAttributes: false, attributeNamePrefix: '', parseTagValue: false });
  const { sources, packages } = coberturaSchema.parse(parser.parse(text).coverage);
  const report: ParsedReport = { files: new Map(), sources };
  for (const { filename, lines } of packages.flatMap(({ classes }) => classes)) {
    for (const { number, hits } of lines) addLine(report, filename, number, hits);
  }
  return report;
}

/** Parses an lcov, Cobertura or Go report. Anything else, such as a half-written report, yields no files. */
export function parseReport(bytes: Buffer): ParsedReport {
  // A report starts with ASCII, so the place of a zero byte gives away UTF-16 that has no byte order mark.
  const unmarked = bytes[0] === 0 ? 'utf-16be' : 'utf-16le';
  const text = decodeAs(bytes, detectEncoding(bytes)?.encoding ?? unmarked);
  try {
    if (text.startsWith('mode: ')) return parseGoProfile(text);
    return text.trimStart().startsWith('<') ? parseCobertura(text) : parseLcov(text);
  } catch {
    return { files: new Map(), sources: [] };
  }
}
