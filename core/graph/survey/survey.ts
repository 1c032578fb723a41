import type { Graph } from '../graph';
import { originOf } from '../index/graph-from';
import type { SourcedContext } from '../queries/cite';
import { reachable } from '../reachable';
import { memoize } from '../resolve/memoize';
import type { Sources } from '../resolve/sources';
import type { FileDigest, SymbolDigest } from './digest';
import { updateDigests } from './stored-digests';

/** How many symbols and files of the product certainly use a symbol. A file's top-level code counts as one symbol. */
interface Usage {
  users: number;
  files: number;
}

/** The whole of a source tree in outline, for the questions that are about all of it. */
export interface Survey {
  /** Reads every file's digest in path order. Only a few are in memory at a time. */
  files(): Iterable<FileDigest>;
  usageOf(path: string, symbol: SymbolDigest): Usage;
}

/** A symbol's usage while it is counted. */
interface Counter extends Usage {
  /** The methods that override it. */
  overriders: Counter[] | undefined;
}

const unused: Usage = { users: 0, files: 0 };

/** Counts the users of each symbol, by its file and key. A use of a method is also a use of each method that overrides it. */
function countUsage(files: Survey['files']): Survey['usageOf'] {
  const countersIn = memoize((_path: string) => new Map<string, Counter>());
  function counterOf(path: string, key: string): Counter {
    const counter = countersIn(path).get(key) ?? { users: 0, files: 0, overriders: undefined };
    countersIn(path).set(key, counter);
    return counter;
  }
  for (const { path, overrides } of files()) {
    for (const [key, ...base] of overrides) {
      const counter = counterOf(...base);
      counter.overriders ??= [];
      counter.overriders.push(counterOf(path, key));
    }
  }
  for (const { path, symbols, uses } of files()) {
    const usersOf = new Map<Counter, Set<number>>();
    for (const [file, targets] of uses) {
      for (const [key, ...users] of targets) {
        const reached = reachable([counterOf(file, key)], ({ overriders = [] }) => overriders);
        for (const user of users) {
          const own = countersIn(path).get(symbols[user]?.key ?? '');
          for (const counter of reached)
            if (counter !== own) usersOf.set(counter, (usersOf.get(counter) ?? new Set<number>()).add(user));
        }
      }
    }
    for (const [counter, { size }] of usersOf) {
      counter.users += size;
      counter.files++;
    }
  }
  return (path, { key }) => {
    const { users, files } = countersIn(path).get(key) ?? unused;
    return { users, files };
  };
}

const digests = new WeakMap<Sources, Survey['files']>();

async function digestsOf(graph: Graph, context: SourcedContext): Promise<Survey['files']> {
  const { sources } = originOf(graph);
  const files = digests.get(sources) ?? (await updateDigests(graph, context));
  digests.set(sources, files);
  return files;
}

/** Brings the stored digests up to date, so that a later query finds them ready. */
export async function prepareSurvey(graph: Graph, _: object, context: SourcedContext): Promise<void> {
  await digestsOf(graph, context);
}

/** The counts are made for each query, since they take far more memory than the compressed digests. */
export async function surveyOf(graph: Graph, context: SourcedContext): Promise<Survey> {
  const files = await digestsOf(graph, context);
  return { files, usageOf: countUsage(files) };
}
