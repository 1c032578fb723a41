import { posix } from 'node:path';
import type { CodeLocation, SymbolInfo } from '../../schemas/graph';
import { joinMessages, msg } from '../../schemas/message';
import type { ReadingStep } from '../../schemas/overview';
import { firstFew } from '../../schemas/text';
import type { Entry } from './exports';
import { weightOfFile } from './modules';
import { isHelper, type ProductFile, reachedFrom, weightOfSymbol } from './product-files';

const limits = { steps: 8, fewestSteps: 4, forExports: 4, forRoutes: 2, hops: 4 };

interface Input {
  start: Entry | undefined;
  /** A library's exports, the most important first. */
  exports: readonly SymbolInfo[];
  /** An application's routes by file, starting with the file that has the most. */
  routes: readonly CodeLocation[][];
  files: ReadonlyMap<string, ProductFile>;
  /** The number of the period's commits that changed each file. */
  commits: ReadonlyMap<string, number>;
}

/** Finds the shortest chain of uses from the files that were read to each file near them. */
function chainsFrom(read: Iterable<string>, files: Input['files']): Map<string, string[]> {
  const chains = new Map(Array.from(read, (path) => [path, [path]]).reverse() as [string, string[]][]);
  for (const [path, chain] of chains) {
    if (chain.length > limits.hops) break;
    for (const target of files.get(path)?.uses.keys() ?? [])
      if (!chains.has(target)) chains.set(target, [...chain, target]);
  }
  return chains;
}

/** Says what a file declares, and which of the files before it uses most of that. */
function stepTo({ path, symbols, users }: ProductFile, before: readonly ProductFile[]): ReadingStep {
  const [main] = symbols.toSorted((one, other) => weightOfSymbol(other) - weightOfSymbol(one));
  const [user] = before
    .filter(({ uses }) => uses.has(path))
    .sort((one, other) => (other.uses.get(path) ?? 0) - (one.uses.get(path) ?? 0));
  const name = posix.basename(user?.path ?? '');
  const use = !user
    ? msg`Files that use it: ${users}.`
    : users > 1
      ? msg`Used by ${name} and ${users - 1} more.`
      : msg`Used by ${name}.`;
  return {
    path,
    line: main?.line ?? 1,
    why: main ? joinMessages([msg`Declares ${main.name}.`, use], ' ') : use,
  };
}

/**
 * Orders the source files to read first: the entry, the files that declare the main exports or routes, and then the way from
 * those to the files that matter most. Each of the last is used by one that comes before it.
 */
export function findReadingOrder({ start, exports, routes, files, commits }: Input): ReadingStep[] {
  const steps = new Map<string, ReadingStep>();
  if (start && files.has(start.path)) {
    const { name, kind, path, line } = start;
    steps.set(path, {
      path,
      line,
      why: kind === 'import' ? msg`What ${name} exports.` : msg`Where ${name} starts.`,
    });
  }
  // What only a package's other entries lead to is an extra, unless the main entry leads to very little.
  const core = reachedFrom(start?.path ?? '', files);
  const isExtra = (path: string) =>
    start?.kind === 'import' && core.size > limits.steps && !core.has(path) && !path.endsWith('.go');
  const declaring = [...Map.groupBy(exports.slice(0, 12), ({ path }) => path)].filter(
    ([path]) => !steps.has(path) && !isExtra(path),
  );

  for (const [path, symbols] of declaring
    .sort(([one], [other]) => Number(isHelper(one)) - Number(isHelper(other)))
    .slice(0, limits.forExports)) {
    const names = firstFew(
      symbols.map(({ name }) => name),
      3,
    ).join(', ');
    steps.set(path, {
      path,
      line: symbols[0]?.line ?? 1,
      why: msg`Main exports: ${names}`,
    });
  }
  for (const inFile of routes.slice(0, limits.forRoutes)) {
    const [{ path = '', line = 1 } = {}] = inFile;
    if (!steps.has(path))
      steps.set(path, { path, line, why: msg`Routes that it declares: ${inFile.length}.` });
  }
  const weightOf = (file: ProductFile) =>
    weightOfFile(file) *
    (1 + Math.log1p(commits.get(file.path) ?? 0)) *
    (isHelper(file.path) ? 0.3 : 1) *
    (isExtra(file.path) ? 0.1 : 1);
  const heaviest = files.values().reduce((most, file) => Math.max(most, weightOf(file)), 0);
  while (steps.size < Math.min(limits.steps, files.size)) {
    const chains = chainsFrom(steps.keys(), files);
    let best: { file: ProductFile; weight: number } | undefined;
    for (const file of files.values().filter(({ path }) => !steps.has(path))) {
      const hops = (chains.get(file.path)?.length ?? limits.hops + 2) - 2;
      const weight = weightOf(file) * 0.75 ** hops;
      if (!best || weight > best.weight) best = { file, weight };
    }
    if (!best || (steps.size >= limits.fewestSteps && weightOf(best.file) < heaviest / 8)) break;
    const [, next = ''] = chains.get(best.file.path) ?? [];
    const file = files.get(next) ?? best.file;
    steps.set(
      file.path,
      stepTo(
        file,
        [...steps.keys()].flatMap((path) => files.get(path) ?? []),
      ),
    );
  }
  return [...steps.values()];
}
