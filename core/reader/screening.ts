import { sep } from 'node:path';
import { mayBeGarbled, withinAny } from '../schemas/paths';
import { maxCitedBytes } from './citations';
import { legacyPatterns } from './legacy-patterns';
import { secretExpressions } from './masking';
import { type Pattern, patternArgs, ripgrep } from './ripgrep';

interface Place {
  root: string;
  directory: string;
  signal: AbortSignal;
}

const walk = ['--hidden', '--no-ignore-dot', '--glob=!.git', `--max-filesize=${maxCitedBytes}`];
/** A file or folder that is ignored, too large, or not to be opened. Only `--debug` tells of the first two. */
const skipLine = /^rg: (?:DEBUG\|ignore::walk\|.*?: ignoring )?\.[\\/](.*)/s;
/** Each is logged so slowly that past this many, a second walk is quicker. */
const mostSkips = 2000;

/** A disk may spell a name otherwise than Git does, and the log does not mark where a name ends. */
function keysOf(paths: readonly string[]): string[] {
  const whole = paths.join('\0').replace(/(?:: |[\r\n\u2028\u2029])[^\0]*/g, '');
  return whole.normalize().toLowerCase().split('\0');
}

async function listPaths({ root, directory, signal }: Place, args: string[], onLog = (_line: string) => {}) {
  const format = ['--null', '--path-separator=/'];
  const output = await ripgrep([...args, ...walk, ...format, `./${directory}`], { cwd: root, onLog, signal });
  return output.slice('./'.length, -1).split('\0./');
}

/** What matched or was skipped, from one walk. `null` if that skips too many. */
async function listNamed(place: Place, search: string[]): Promise<string[] | null> {
  const skipped: string[] = [];
  const tooMany = new AbortController();
  const signal = AbortSignal.any([place.signal, tooMany.signal]);
  try {
    const matching = await listPaths({ ...place, signal }, [...search, '--debug'], (line) => {
      const path = skipLine.exec(line)?.[1];
      if (path !== undefined && skipped.push(path.replaceAll(sep, '/')) > mostSkips) tooMany.abort();
    });
    return matching.concat(skipped);
  } catch (error) {
    if (tooMany.signal.aborted) return null;
    throw error;
  }
}

/** Plain text matches a mask only if it spells out how one begins or ends. */
export function mayMatchMask({ query, regex }: Pattern): boolean {
  return regex || /\[masked|secret\]/i.test(query);
}

/** For the files that may match only once they are decoded or masked. */
export async function disguisesOf(
  pattern: Pattern,
  listDeclared: () => Promise<string[]>,
): Promise<string[]> {
  // A query can match a mask. Whether its file is read must then not depend on what the mask hides.
  const masks = mayMatchMask(pattern) ? secretExpressions : [];
  return [...(await legacyPatterns(pattern.query, pattern.regex, listDeclared)), ...masks];
}

/** Those of the files that hold a match for the pattern or one of the `others`, or that ripgrep did not search. */
export async function screenFiles(
  place: Place,
  listing: Promise<string[]>,
  pattern: Pattern,
  others: readonly string[] = [],
): Promise<string[]> {
  const search = [
    '--files-with-matches',
    ...patternArgs(pattern),
    ...others.map((other) => `--regexp=${other}`),
  ];
  // ripgrep does not ask the size of a file that it is given by name.
  const isDoubtful = (path: string) => path === place.directory || mayBeGarbled(path);
  const [files, keys, named] = await Promise.all([listing, listing.then(keysOf), listNamed(place, search)]);
  if (named) {
    const isNamed = withinAny(keysOf(named));
    return files.filter((path, index) => isNamed(keys[index] ?? '') || isDoubtful(path));
  }
  const setOf = async (args: string[]) => new Set(await listPaths(place, args));
  const [matching, walked] = await Promise.all([setOf(search), setOf(['--files'])]);
  return files.filter((path) => matching.has(path) || !walked.has(path) || isDoubtful(path));
}
