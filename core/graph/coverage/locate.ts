import { posix } from 'node:path';
import { foldersOf } from '../../schemas/paths';
import type { ParsedReport } from './formats';

/** The project that a report is matched to. */
interface ReportedProject {
  root: string;
  paths: ReadonlySet<string>;
}

/** A project file that a path in a report may mean. */
interface Match {
  named: string;
  path: string;
  /** For a path from another machine or a Go module, the part that stands for the project's root. */
  prefix?: string;
}

const dependencyFolder =
  /\/(?:node_modules|_?deps|dependencies|vendor|third[-_]?party|external|(?:site|dist)-packages|\.cargo|pkg\/mod|gems)\//i;
/** An absolute path, or one in a Go module, which starts with a host's name. */
const rooted = /^(?:\/|\w:|[\w-]+(?:\.[\w-]+)+\/)/;

const withSlashes = (path: string) => posix.normalize(path.replaceAll('\\', '/').replace(/^file:\/\//, ''));

/**
 * Returns the folders that a report's relative paths may start from, likeliest first. A report in
 * `coverage/web/` is of the project in a folder called `web`.
 */
function basesOf(reportPath: string, paths: ReadonlySet<string>): string[] {
  const project = /(?:^|\/)\.?coverage[^/]*\/(.+)\/[^/]+$/i.exec(reportPath)?.[1];
  const folders = project ? [...new Set([...paths].flatMap(foldersOf))] : [];
  const own = folders.filter((folder) => `/${folder}`.endsWith(`/${project}`));
  return [...own.sort((one, other) => one.length - other.length), ...foldersOf(reportPath).toReversed(), ''];
}

function findMatch(
  named: string,
  spelling: string,
  bases: readonly string[],
  project: ReportedProject,
): Match | undefined {
  const inBases = (ending: string) =>
    bases.map((base) => posix.join(base, ending)).find((path) => project.paths.has(path));
  const root = `${withSlashes(project.root)}/`;
  if (spelling.startsWith(root)) {
    const path = spelling.slice(root.length);
    return project.paths.has(path) ? { named, path } : undefined;
  }
  const relative = spelling.startsWith('/') ? undefined : inBases(spelling);
  if (relative) return { named, path: relative };
  if (!rooted.test(spelling) && !spelling.endsWith('.go')) return undefined;
  for (const { index } of spelling.matchAll(/\//g)) {
    const [prefix, path] = [spelling.slice(0, index + 1), inBases(spelling.slice(index + 1))];
    if (dependencyFolder.test(prefix)) return undefined;
    if (path) return { named, path, prefix };
  }
  return undefined;
}

/**
 * Chooses the prefixes that stand for this project's root. Another project can have a `src/a.ts` too, so a prefix
 * must have the project's name, or explain more of the report than anything else does.
 */
function ownPrefixes(
  matches: readonly Match[],
  reportPath: string,
  { root }: ReportedProject,
): Set<string | undefined> {
  const groups = [...Map.groupBy(matches, ({ prefix }) => prefix)];
  const [packageFolder] = foldersOf(reportPath);
  const isNamed = ([prefix = '', own]: (typeof groups)[number]) =>
    posix.basename(prefix) === posix.basename(withSlashes(root)) ||
    own.every(
      ({ named, path }) => path.startsWith(`${packageFolder}/`) && withSlashes(named).endsWith(`/${path}`),
    );
  const sure = groups.filter((group) => group[0] === undefined || isNamed(group));
  const most = Math.max(...groups.map(([, own]) => own.length));
  const likeliest = groups.filter(([, own]) => own.length === most);
  // Reports that were merged from several machines name the same files under several prefixes.
  const isClear = most > 1 || likeliest.length === 1;
  return new Set([...sure, ...(isClear ? likeliest : [])].map(([prefix]) => prefix));
}

/** Maps each path in a report to the project file that it means. A path of another project is left out. */
export function locateFiles(
  report: ParsedReport,
  reportPath: string,
  project: ReportedProject,
): Map<string, string> {
  const bases = basesOf(reportPath, project.paths);
  const matches = [...report.files.keys()].flatMap((named) => {
    const inSources = /^(?:[\\/]|\w:)/.test(named)
      ? []
      : report.sources.map((source) => `${source}/${named}`);
    const found = (spelling: string) => findMatch(named, withSlashes(spelling), bases, project) ?? [];
    const isOfDependency =
      inSources.length > 0 && inSources.every((path) => dependencyFolder.test(withSlashes(path)));
    return [...inSources, ...(isOfDependency ? [] : [named])].flatMap(found).slice(0, 1);
  });
  const prefixes = ownPrefixes(matches, reportPath, project);
  return new Map(
    matches.filter(({ prefix }) => prefixes.has(prefix)).map(({ named, path }) => [named, path]),
  );
}
