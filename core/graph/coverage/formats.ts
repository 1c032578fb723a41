import { XMLParser } from 'fast-xml-parser';
import { z } from 'zod';

/** Whether each line that can run did. */
export type LineCoverage = Map<number, boolean>;

export interface ParsedReport {
  /** By the path that the report gives, which may be another machine's. */
  files: Map<string, LineCoverage>;
  /** The folders that those paths start from. */
  sources: string[];
}

/** A file can be listed many times, once for each test or class. */
function note({ files }: ParsedReport, path: string, line: number, hits: number): void {
  const lines = files.get(path) ?? new Map();
  files.set(path, lines.set(line, hits > 0 || lines.get(line) === true));
}

function parseLcov(text: string): ParsedReport {
  const report: ParsedReport = { files: new Map(), sources: [] };
  let path: string | undefined;
  for (const [, file, line, hits] of text.matchAll(/^(?:SF:(.+)|DA:(\d+),(\d+))/gm)) {
    if (file) path = file.trim();
    else if (path) note(report, path, Number(line), Number(hits));
  }
  return report;
}

/** An element with no children is parsed as an empty string. */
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
    for (const { number, hits } of lines) note(report, filename, number, hits);
  }
  return report;
}

/** Reads lcov or Cobertura. Anything else, such as a report that is half written, has no files. */
export function parseReport(text: string): ParsedReport {
  try {
    return text.trimStart().startsWith('<') ? parseCobertura(text) : parseLcov(text);
  } catch {
    return { files: new Map(), sources: [] };
  }
}
