import type { Blame, BlameRange, ChangedLine } from '../../schemas/history';
import { msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import { findConfiguredFile, readCachedConfig } from '../config/cached';
import { configList } from '../formats/config-entry';
import { withLibraryFallback } from '../library-fallback';
import { longestSubject, noCommittedVersion, noSuchLines } from '../read-results';
import type { Reads } from '../reads';
import type { Repository } from '../repository';
import { gitFailure, readGit } from '../run';
import { readPatch } from './diff';
import { findShallowBoundaries } from './shallow';

const escapes: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** Blame has no `-z`, so it quotes unusual names as C does. */
function unquote(name: string): string {
  if (!name.startsWith('"')) return name;
  return name
    .slice(1, -1)
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (escapes[code] ?? code),
    );
}

function splitAtSpace(line: string): [string, string] {
  const [first = '', ...rest] = line.split(' ');
  return [first, rest.join(' ')];
}

/** Reads `--incremental`, which describes a commit once and ends each range with its file's name. */
function parseBlame(output: string): Blame {
  const blame: Blame = { ranges: [], commits: {} };
  for (const [, heading = '', body = '', name = ''] of output.matchAll(
    /([^\n]+)\n(.*?)(?<=\n)filename ([^\n]*)\n/gs,
  )) {
    const [id = '', originalLine, startLine, lineCount] = heading.split(' ');
    const headers = Object.fromEntries(body.split('\n').map(splitAtSpace));
    const commit = /[^0]/.test(id) ? id : null;
    let previous: BlameRange['previous'] = null;
    if (headers.previous) {
      const [parent, path] = splitAtSpace(headers.previous);
      previous = { commit: parent, path: unquote(path) };
    }
    blame.ranges.push({
      startLine: Number(startLine),
      lineCount: Number(lineCount),
      commit,
      path: unquote(name),
      originalLine: Number(originalLine),
      previous,
    });
    if (!commit) continue;
    blame.commits[id] ??= {
      id,
      subject: (headers.summary ?? '').slice(0, longestSubject),
      author: headers.author ?? '',
      email: (headers['author-mail'] ?? '').slice(1, -1),
      date: new Date(Number(headers['author-time']) * 1000).toJSON() ?? '',
    };
  }
  blame.ranges.sort((one, other) => one.startLine - other.startLine);
  return blame;
}

/** The files of `blame.ignoreRevsFile` that exist. Git fails on a missing one, and the setting is often global. */
async function listIgnoreFiles(repository: Repository): Promise<string[]> {
  const values = configList(await readCachedConfig(repository), 'blame.ignorerevsfile');
  return values.flatMap((value) => findConfiguredFile(repository, value) ?? []);
}

function blameFailure(path: string, output: string): Refusal {
  // Git quotes the line, and the setting could name any file, so its output is left out.
  if (/^fatal: invalid object name/m.test(output)) {
    return new Refusal(
      'invalid_settings',
      msg`The file that blame.ignoreRevsFile names has a line that is not a whole commit id.`,
      msg`Give each commit by its full id, and begin each comment with #.`,
    );
  }
  if (/^fatal: (?:no such (?:path|ref)|cannot stat path|Cannot lstat)/m.test(output))
    return noCommittedVersion(path);
  const lines = /has only (\d+) lines?$/m.exec(output)?.[1];
  return lines === undefined ? gitFailure('blame', output) : noSuchLines(path, Number(lines));
}

const blameLines = withLibraryFallback(
  'readBlame',
  async (repository, path, { commit, startLine, endLine, signal } = {}) => {
    const args = [
      'blame',
      '--incremental',
      '--no-textconv',
      '--no-ignore-revs-file',
      ...(await listIgnoreFiles(repository)).map((file) => `--ignore-revs-file=${file}`),
      ...(startLine || endLine ? [`-L${startLine ?? 1},${endLine ?? ''}`] : []),
      ...(commit ? [commit] : []),
      // Blame takes one plain name, never a pattern, so the `paths` option does not suit it.
      '--',
      path,
    ];
    const { code, stdout, stderr } = await readGit(repository, args, { signal, expect: [128] });
    if (code !== 0) throw blameFailure(path, stderr);
    return parseBlame(stdout.toString());
  },
);

/** Who last changed each line of a file. It returns none of the file's content. */
export const readBlame: Reads['readBlame'] = async (repository, path, options) => {
  const blame = await blameLines(repository, path, options);
  const cut = await findShallowBoundaries(repository, Object.keys(blame.commits), options?.signal);
  for (const commit of Object.values(blame.commits)) if (cut.has(commit.id)) commit.historyCut = true;
  return blame;
};

/** The line that a changed line replaced, or the one above it if it was new. */
export async function findLineBefore(
  repository: Repository,
  { commit, path, line, previous }: ChangedLine,
  signal?: AbortSignal,
): Promise<number> {
  const { hunks } = await readPatch(
    repository,
    commit ? { kind: 'commits', from: previous.commit, to: commit } : { kind: 'uncommitted' },
    { path, oldPath: previous.path, status: 'modified' },
    { context: 0, signal },
  );
  const hunk = hunks.findLast(({ newStart, newLines }) => newLines > 0 && newStart <= line);
  if (!hunk) return line;
  return Math.max(1, hunk.oldStart + Math.min(line - hunk.newStart, Math.max(0, hunk.oldLines - 1)));
}
