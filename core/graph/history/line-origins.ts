import { readBlame } from '../../git/commands/blame';
import { findObjectIds } from '../../git/commands/cat-file';
import { describeCommits } from '../../git/commands/log';
import type { Blame, PassedCommit } from '../../schemas/history';
import type { QueryContext } from '../query';
import { type EarlierLine, followCopies, followWithSymbols } from './earlier-lines';
import { PastFiles } from './past-files';
import { CommitStep } from './trace';

const mostCommits = 40;

/** A line that was asked about, and where it is in the commit that is blamed for it. */
interface Origin {
  line: number;
  commit: string | null;
  path: string;
  originalLine: number;
}

interface FollowedBlame extends Blame {
  /** The commits that were passed through, those nearest to the present first. */
  passed: PassedCommit[];
  /** Some lines were not followed, because too many commits had to be examined. */
  isCutShort: boolean;
}

function linesOf({ ranges }: Blame): Origin[] {
  return ranges.flatMap(({ startLine, lineCount, commit, path, originalLine }) =>
    Array.from({ length: lineCount }, (_, n) => ({
      line: startLine + n,
      commit,
      path,
      originalLine: originalLine + n,
    })),
  );
}

/** Finds where the lines that are blamed on one commit were in its parent, for those that it did not write. */
async function findEarlier(files: PastFiles, commit: string, path: string, lines: readonly number[]) {
  const { repository, signal } = files;
  const [parent, secondParent] = (await describeCommits(repository, [commit], signal))[0]?.parents ?? [];
  if (!parent || secondParent) return undefined;
  const step = await CommitStep.open(files, parent, commit);
  const file = step.changed.find((one) => one.path === path);
  const bySymbol = file ? await followWithSymbols(step, file, lines) : new Map<number, EarlierLine>();
  const copied = lines.every((line) => bySymbol.has(line)) ? [] : await followCopies(files, step, path);
  return { parent, earlier: new Map([...copied, ...bySymbol]) };
}

/** Takes a blame further back, through the commits that only moved, copied, renamed or formatted its lines. */
export async function followBlame(
  context: QueryContext,
  { blame, tip }: { blame: Blame; tip: string | undefined },
): Promise<FollowedBlame> {
  const { repository, signal } = context;
  const files = await PastFiles.open(context, tip);
  const origins = linesOf(blame);
  const commits = { ...blame.commits };
  const passed = new Map<string, PassedCommit>();
  const waiting: Origin[][] = [];
  const wait = (some: readonly Origin[]) => {
    const committed = some.filter(({ commit }) => commit);
    waiting.push(...Map.groupBy(committed, ({ commit, path }) => `${commit} ${path}`).values());
    waiting.sort((one, other) => other.length - one.length);
  };

  wait(origins);
  for (let examined = 0; waiting.length > 0 && examined < mostCommits; examined++) {
    const group = waiting.shift() ?? [];
    const [commit, path] = [group[0]?.commit ?? '', group[0]?.path ?? ''];
    const found = await findEarlier(
      files,
      commit,
      path,
      group.map(({ originalLine }) => originalLine),
    );
    if (!found) continue;
    const moves = group.flatMap((origin) => {
      const was = found.earlier.get(origin.originalLine);
      return was ? { origin, was } : [];
    });
    for (const [from, own] of Map.groupBy(moves, ({ was }) => was.path)) {
      const [id] = await findObjectIds(repository, [`${found.parent}:${from}`]);
      if (!id || (await files.isWithheld(found.parent, { path: from, id }))) continue;
      const numbers = own.map(({ was }) => was.line);
      const range = { startLine: Math.min(...numbers), endLine: Math.max(...numbers) };
      const older = await readBlame(repository, from, { commit: found.parent, ...range, signal });
      const olderLines = new Map(linesOf(older).map(({ line, ...place }) => [line, place]));
      Object.assign(commits, older.commits);
      for (const { origin, was } of own) {
        Object.assign(origin, olderLines.get(was.line));
        passed.set(`${commit} ${was.change} ${from}`, { commit, change: was.change, from });
      }
      wait(own.map(({ origin }) => origin));
    }
  }

  const named = new Set([...origins, ...passed.values()].map(({ commit }) => commit));
  return {
    ranges: origins.map(({ line, ...place }) => ({
      ...place,
      startLine: line,
      lineCount: 1,
      previous: null,
    })),
    commits: Object.fromEntries(Object.entries(commits).filter(([id]) => named.has(id))),
    passed: [...passed.values()],
    isCutShort: waiting.length > 0,
  };
}
