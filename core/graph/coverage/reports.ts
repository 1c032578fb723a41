import { readdir, stat } from 'node:fs/promises';
import { join, posix } from 'node:path';
import type { Repository } from '../../git/repository';
import { readFileBytes } from '../../reader/file-bytes';
import { foldersOf } from '../../schemas/paths';
import { type LineCoverage, type ParsedReport, parseReport } from './formats';

const reportName = /^(?:.*lcov.*\.(?:info|dat)|.+\.lcov|coverage\.(?:info|xml)|.*cobertura.*\.xml)$/i;
const reportFolder =
  /^(?:\.?coverage.*|lcov|cobertura|reports?|TestResults|target|build|site|[\da-f-]{36})$/i;
const limits = { packageDepth: 3, folderDepth: 3, bytes: 64 * 1024 * 1024 };
/** How much newer than its report a source file may be. A checkout writes the two in any order. */
const mtimeToleranceMs = 60_000;

interface Coverage {
  files: Map<string, LineCoverage>;
  reports: string[];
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
    const mayHold = entry.isDirectory() && depth < limits.folderDepth && reportFolder.test(entry.name);
    return mayHold ? findReports(root, path, depth + 1) : [];
  });
  return (await Promise.all(found)).flat();
}

function foldersAbove(path: string): string[] {
  return ['', ...foldersOf(path)];
}

/**
 * Finds the project file that a path in a report refers to. It tries the path against each folder above the
 * report, and for an absolute path tries its longest suffix first.
 */
function locate(named: string, reportPath: string, { sources }: ParsedReport, paths: ReadonlySet<string>) {
  const spellings = [...sources.map((source) => `${source}/${named}`), named].map((spelling) =>
    posix.normalize(spelling.replaceAll('\\', '/')),
  );
  const bases = foldersAbove(reportPath).reverse();
  for (const spelling of spellings) {
    const parts = spelling.split('/');
    const endings = /^(?:\/|\w:)/.test(spelling)
      ? parts.map((_, at) => parts.slice(at).join('/'))
      : [spelling];
    const found = endings
      .filter((ending) => !`/${spelling.slice(0, -ending.length)}`.includes('/node_modules/'))
      .flatMap((ending) => bases.map((base) => posix.join(base, ending)))
      .find((path) => paths.has(path));
    if (found) return found;
  }
  return undefined;
}

/**
 * Reads the coverage of these files. A file edited after its report was written is left out, because its
 * lines have moved.
 */
export async function readCoverage(repository: Repository, paths: ReadonlySet<string>): Promise<Coverage> {
  const { root } = repository;
  const writtenAt = async (path: string) => (await stat(join(root, path)).catch(() => null))?.mtimeMs ?? 0;
  const bases = new Set([...paths].flatMap((path) => foldersAbove(path).slice(0, limits.packageDepth + 1)));
  const candidates = await Promise.all(Array.from(bases, (base) => findReports(root, base)));
  const coverage: Coverage = { files: new Map(), reports: [] };

  for (const reportPath of new Set(candidates.flat().sort())) {
    const found = await readFileBytes(repository, { path: reportPath }, { maxBytes: limits.bytes });
    if (found.kind !== 'bytes') continue;
    const report = parseReport(found.bytes.toString());
    const latest = (await writtenAt(reportPath)) + mtimeToleranceMs;
    for (const [named, lines] of report.files) {
      const path = locate(named, reportPath, report, paths);
      if (!path || (await writtenAt(path)) > latest) continue;
      for (const [line, ran] of coverage.files.get(path) ?? [])
        lines.set(line, ran || lines.get(line) === true);
      coverage.files.set(path, lines);
      if (coverage.reports.at(-1) !== reportPath) coverage.reports.push(reportPath);
    }
  }
  return coverage;
}

/** Returns the fraction of these lines that ran, or `null` if the report has none of them. */
export function fractionCovered(lines: LineCoverage | undefined, startLine: number, endLine: number) {
  const known = Array.from({ length: endLine - startLine + 1 }, (_, at) => lines?.get(startLine + at)).filter(
    (ran) => ran !== undefined,
  );
  // Loading a file runs the line that declares a function, though nothing calls it.
  const body = known.length > 1 && lines?.has(startLine) ? known.slice(1) : known;
  return body.length === 0 ? null : body.filter(Boolean).length / body.length;
}
