import { hash } from 'node:crypto';

export interface SourceLine {
  path: string;
  line: number;
}

export interface NamedLine extends SourceLine {
  name: string;
}

/** A function, where its name is declared. */
export type Declaration = NamedLine;

/** What a compiler says about a project's functions. */
export interface GroundTruth {
  /** The files that the compiler saw. A caller in any other file is neither right nor wrong. */
  files: string[];
  functions: (Declaration & { calls: SourceLine[] })[];
  /** The calls that the compiler could not resolve, by the name as written. They are neither right nor wrong. */
  unjudged?: NamedLine[];
}

export interface Score {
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

/** Counts pairs of a function and a file that calls it, or whatever else `unitOf` makes of a call. */
export async function score(
  truth: GroundTruth,
  callersOf: (callee: Declaration) => Promise<(SourceLine & { name?: string })[]>,
  unitOf = ({ path }: SourceLine) => path,
): Promise<Score> {
  const seen = new Set(truth.files);
  const unjudged = new Set(truth.unjudged?.map(({ path, line, name }) => `${path}:${line}:${name}`));
  const byUnit = (calls: SourceLine[]) =>
    new Map(calls.filter(({ path }) => seen.has(path)).map((call) => [unitOf(call), call]));
  const missed: Score['missed'] = [];
  const wrong: Score['wrong'] = [];
  let right = 0;
  for (const { calls, ...callee } of truth.functions) {
    const expected = byUnit(calls);
    const isJudged = ({ path, line, name = callee.name }: SourceLine & { name?: string }) =>
      !unjudged.has(`${path}:${line}:${name}`) ||
      calls.some((call) => call.path === path && call.line === line);
    const found = byUnit((await callersOf(callee)).filter(isJudged));
    for (const [unit, call] of expected) {
      if (found.has(unit)) right++;
      else missed.push({ callee, call });
    }
    for (const [unit, call] of found) if (!expected.has(unit)) wrong.push({ callee, call });
  }
  return {
    precision: right / (right + wrong.length),
    recall: right / (right + missed.length),
    right,
    missed,
    wrong,
  };
}

/** Lists each omitted and false caller with its source line. */
export function listMistakes(read: (path: string) => string, accuracy: Score | undefined): string {
  return Object.entries({ missed: accuracy?.missed, false: accuracy?.wrong })
    .flatMap(([kind, mistakes = []]) =>
      mistakes.map(({ callee, call }) => {
        const source = read(call.path).split('\n')[call.line - 1]?.trim();
        return `${kind} ${callee.name} (${callee.path}:${callee.line}) from ${call.path}:${call.line}: ${source}\n`;
      }),
    )
    .join('');
}
