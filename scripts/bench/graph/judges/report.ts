import type { Declaration, GroundTruth, NamedLine } from '../truth';

/** What a judge says about every function and call of a project. */
export interface Report {
  files: string[];
  /** The functions that have a body. */
  functions: Declaration[];
  /** `targets` holds the functions that the call can run, overrides included. It is null if the judge cannot tell. */
  calls: (NamedLine & { targets: Declaration[] | null })[];
}

export const keyOf = ({ path, line, name }: NamedLine) => `${path}:${line}:${name}`;

export function truthFrom({ files, functions, calls }: Report): GroundTruth {
  const byCallee = Map.groupBy(
    calls.flatMap(({ path, line, targets }) => (targets ?? []).map((callee) => ({ callee, path, line }))),
    ({ callee }) => keyOf(callee),
  );
  return {
    files,
    functions: [...new Map(functions.map((callee) => [keyOf(callee), callee]))].map(([key, callee]) => ({
      ...callee,
      calls: (byCallee.get(key) ?? []).map(({ path, line }) => ({ path, line })),
    })),
    unjudged: calls.flatMap(({ targets, ...call }) => (targets ? [] : call)),
  };
}

/** Returns an item and everything that `next` leads to from it. */
export function reachable<Item>(start: Item, next: (item: Item) => Iterable<Item>): Set<Item> {
  const reached = new Set([start]);
  for (const item of reached) for (const further of next(item)) reached.add(further);
  return reached;
}
