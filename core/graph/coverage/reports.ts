import { readdir, stat } from 'node:fs/promises';
import { join, posix } from 'node:path';
import type { Repository } from '../../git/repository';
import { readFileBytes } from '../../reader/file-bytes';
import { type Message, msg } from '../../schemas/message';
import { foldersOf } from '../../schemas/paths';
import { type LineCoverage, parseReport } from './formats';
import { locateFiles } from './locate';

const reportName =
  /^(?:.*lcov.*\.(?:info|dat)|.+\.lcov|coverage\.(?:info|xml)|.*cobertura.*\.xml|cover(?:age)?\.out|.+\.coverprofile)$/i;
const reportFolder =
  /^(?:\.?coverage.*|lcov|cobertura|reports?|TestResults|target|build|site|[\da-f-]{36})$/i;
/** A workspace gives each project a folder of any name in here. */
const coverageFolder = /(?:^|\/)(?:\.?coverage|TestResults)(?:\/|$)/i;
const limits = { packageDepth: 3, folderDepth: 4, bytes: 64 * 1024 * 1024 };
/** How much newer than its report a source file may be. A checkout writes the two in any order. */
const mtimeToleranceMs = 60_000;

interface Coverage {
  files: Map<string, LineCoverage>;
  reports: string[];
  /** Says which reports were found and not used, or not used whole. */
  notes: Message[];
}

/**
 * Finds coverage reports in the folders where test runners put them. Git cannot list them, as they are
 * usually ignored.
 */
async function findReports(root: string, folder: string, depth = 0): Promise<string[]> {
  const entries = await readdir(join(root, folder), { withFileTypes: true }).catch(() => []);
  const found = entries.map((entry) => {
    const path = posix.join(folder, entry.name);
    if (entry.isFile()) return reportName.test(entry.name) ? [path] : [];
    const isNamed = reportFolder.test(entry.name) || (depth > 0 && coverageFolder.test(folder));
    const mayHold = entry.isDirectory() && depth < limits.folderDepth && isNamed;
    return mayHold ? findReports(root, path, depth + 1) : [];
  });
  return (await Promise.all(found)).flat();
}

/** Returns the folders in and below which reports on these source files are looked for. */
export function reportBases(paths: Iterable<string>): string[] {
  const bases = new Set<string>();
  for (const path of paths)
    for (const folder of ['', ...foldersOf(path).slice(0, limits.packageDepth)]) bases.add(folder);
  return [...bases];
}

export async function listReports(root: string, bases: readonly string[]): Promise<string[]> {
  return [...new Set((await Promise.all(bases.map((base) => findReports(root, base)))).flat().sort())];
}

/**
 * Reads the coverage of these files. A file edited after its report was written is left out, because its
 * lines have moved.
 */
export async function readCoverage(repository: Repository, paths: ReadonlySet<string>): Promise<Coverage> {
  const { root } = repository;
  const writtenAt = async (path: string) => (await stat(join(root, path)).catch(() => null))?.mtimeMs ?? 0;
  const coverage: Coverage = { files: new Map(), reports: [], notes: [] };

  for (const reportPath of await listReports(root, reportBases(paths))) {
    const found = await readFileBytes(repository, { path: reportPath }, { maxBytes: limits.bytes });
    const report = found.kind === 'bytes' ? parseReport(found.bytes) : undefined;
    if (!report?.files.size) {
      coverage.notes.push(
        msg`The coverage report ${reportPath} is too large, empty or not in a known format.`,
      );
      continue;
    }
    const located = locateFiles(report, reportPath, { root, paths });
    if (located.size === 0)
      coverage.notes.push(msg`The coverage report ${reportPath} names no file of this project.`);
    let outdated = 0;
    const latest = (await writtenAt(reportPath)) + mtimeToleranceMs;
    for (const [named, lines] of report.files) {
      const path = located.get(named);
      if (!path) continue;
      if ((await writtenAt(path)) > latest) {
        outdated++;
        continue;
      }
      for (const [line, ran] of coverage.files.get(path) ?? [])
        lines.set(line, ran || lines.get(line) === true);
      coverage.files.set(path, lines);
      if (coverage.reports.at(-1) !== reportPath) coverage.reports.push(reportPath);
    }
    if (outdated > 0)
      coverage.notes.push(
        msg`Files that are newer than ${reportPath}, and so have no coverage from it: ${outdated}`,
      );
  }
  return coverage;
}

/** Returns the fraction of these lines that ran, or `null` if the report has none of them. */
export function fractionCovered(lines: LineCoverage | undefined, startLine: number, endLine: number) {
  if (!lines) return null;
  const known = Array.from({ length: endLine - startLine + 1 }, (_, at) => lines.get(startLine + at)).filter(
    (ran) => ran !== undefined,
  );
  // Loading a file runs the line that declares a function, though nothing calls it.
  const body = known.length > 1 && lines.has(startLine) ? known.slice(1) : known;
  return body.length === 0 ? null : body.filter(Boolean).length / body.length;
}
