import { hash } from 'node:crypto';

export interface SourceLine {
  path: string;
  line: number;
}

/** A function, where its name is declared. */
export interface Declaration extends SourceLine {
  name: string;
}

/** What a compiler says about a sample of functions. */
export interface GroundTruth {
  /** The files that the compiler saw. A caller in any other file is neither right nor wrong. */
  files: string[];
  functions: (Declaration & { calls: SourceLine[] })[];
}

interface Score {
  precision: number;
  recall: number;
  right: number;
  missed: { callee: Declaration; call: SourceLine }[];
  wrong: { callee: Declaration; call: SourceLine }[];
}

const sampleSize = 400;

/** The same functions on every run, whether or not anything calls them. */
export function sampleOf<Item extends Declaration>(functions: readonly Item[]): Item[] {
  return functions
    .map((item) => ({ item, sortKey: hash('sha256', `${item.path}:${item.line}:${item.name}`) }))
    .sort((one, other) => (one.sortKey < other.sortKey ? -1 : 1))
    .slice(0, sampleSize)
    .map(({ item }) => item);
}

/** Counts pairs of a function and a file that calls it. */
export async function score(
  truth: GroundTruth,
  callersOf: (callee: Declaration) => Promise<SourceLine[]>,
): Promise<Score> {
  const seen = new Set(truth.files);
  const byFile = (calls: SourceLine[]) =>
    new Map(calls.filter(({ path }) => seen.has(path)).map((call) => [call.path, call]));
  const missed: Score['missed'] = [];
  const wrong: Score['wrong'] = [];
  let right = 0;
  for (const { calls, ...callee } of truth.functions) {
    const expected = byFile(calls);
    const found = byFile(await callersOf(callee));
    for (const [path, call] of expected) {
      if (found.has(path)) right++;
      else missed.push({ callee, call });
    }
    for (const [path, call] of found) if (!expected.has(path)) wrong.push({ callee, call });
  }
  return {
    precision: right / (right + wrong.length),
    recall: right / (right + missed.length),
    right,
    missed,
    wrong,
  };
}
