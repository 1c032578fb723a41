import type { GraphCommit } from '../../core/schemas/plan';

/**
 * One dot in a plan card's diagram. It is a commit, or several consecutive commits with no ref, fork or
 * conflict.
 */
export interface Dot {
  /** The newest of them. */
  commit: GraphCommit;
  count: number;
  /** From the left, oldest first. */
  column: number;
  /** From the bottom. */
  lane: number;
  parents: Dot[];
  /** Whether commits that are not drawn lie between it and its parent. */
  afterGap: boolean;
}

interface GraphLayout {
  dots: Dot[];
  /** Whether side branches were left out. */
  simplified: boolean;
}

const mostLanes = 4;
const shortestFoldedRun = 4;

const isKept = ({ fate }: GraphCommit) => fate === 'kept';

/** Finds the commits whose parents were left out of the list. The diagram joins them to the oldest commit. */
function findGaps(commits: readonly GraphCommit[]): Set<string> {
  const ids = new Set(commits.map(({ id }) => id));
  const isCut = ({ parents }: GraphCommit) => parents.length > 0 && !parents.some((id) => ids.has(id));
  return new Set(
    commits
      .slice(0, -1)
      .filter(isCut)
      .map(({ id }) => id),
  );
}

/**
 * Splits the commits into lanes, each newest first. Lanes that the plan does not change come first, and are
 * drawn lowest.
 */
function findLanes(commits: readonly GraphCommit[]): GraphCommit[][] {
  const byId = new Map(commits.map((commit) => [commit.id, commit]));
  const leadsToBase = new Set(commits.slice(-1).map(({ id }) => id));
  for (const { id, parents } of commits.toReversed()) {
    if (parents.some((parent) => leadsToBase.has(parent))) leadsToBase.add(id);
  }
  const parentsOf = (children: readonly GraphCommit[]) => new Set(children.flatMap(({ parents }) => parents));
  const [anyParents, changedParents] = [parentsOf(commits), parentsOf(commits.filter((one) => !isKept(one)))];
  const placed = new Set<GraphCommit>();

  function laneFrom(tip: GraphCommit): GraphCommit[] {
    const lane: GraphCommit[] = [];
    let next: GraphCommit | undefined = tip;
    while (next && !placed.has(next) && isKept(next) === isKept(tip)) {
      placed.add(next);
      lane.push(next);
      const parents: string[] = next.parents;
      next = byId.get(parents.find((id) => leadsToBase.has(id)) ?? parents[0] ?? '');
    }
    return lane;
  }

  const lanes = commits
    .filter(({ id, refs }) => !anyParents.has(id) || refs.length > 0 || changedParents.has(id))
    .map(laneFrom)
    .filter((lane) => lane.length > 0)
    .slice(0, mostLanes);
  const hasBase = (lane: GraphCommit[]) => lane.at(-1) === commits.at(-1);
  const height = (lane: GraphCommit[]) => (hasBase(lane) ? 0 : lane.every(isKept) ? 1 : 2);
  return lanes.sort((one, other) => height(one) - height(other));
}

/** Groups a lane's commits by the dot that will represent them. */
function fold(lane: readonly GraphCommit[], isPlain: (commit: GraphCommit) => boolean): GraphCommit[][] {
  const runs: GraphCommit[][] = [];
  for (const commit of lane) {
    const run = runs.at(-1);
    const first = run?.[0];
    if (run && first && isPlain(first) && isPlain(commit) && first.fate === commit.fate) run.push(commit);
    else runs.push([commit]);
  }
  return runs.flatMap((run) => (run.length >= shortestFoldedRun ? [run] : run.map((commit) => [commit])));
}

/** Lays out commits, given children first, as a picture small enough for a card. */
export function layOutGraph(given: readonly GraphCommit[]): GraphLayout {
  const gaps = findGaps(given);
  const baseIds = given.slice(-1).map(({ id }) => id);
  const commits = given.map((commit) => (gaps.has(commit.id) ? { ...commit, parents: baseIds } : commit));
  const lanes = findLanes(commits);
  const laneOf = new Map(lanes.flatMap((lane, index) => lane.map(({ id }) => [id, index] as const)));
  const junctions = new Set(lanes.flatMap((lane) => [lane[0]?.id]).concat(commits.at(-1)?.id));
  for (const { id, parents } of lanes.flat()) {
    const elsewhere = parents.filter((parent) => laneOf.has(parent) && laneOf.get(parent) !== laneOf.get(id));
    for (const parent of elsewhere) junctions.add(parent);
    if (elsewhere.length > 0 && parents.length > 1) junctions.add(id);
  }
  const isPlain = ({ id, refs, fate }: GraphCommit) =>
    refs.length === 0 && fate !== 'conflict' && !junctions.has(id);
  const runsByNewest = new Map(lanes.flatMap((lane) => fold(lane, isPlain)).map((run) => [run[0], run]));

  const dots = new Map<string, Dot>();
  for (const commit of commits.toReversed()) {
    const run = runsByNewest.get(commit);
    const oldest = run?.at(-1);
    if (!run || !oldest) continue;
    const parents = oldest.parents.flatMap((id) => dots.get(id) ?? []);
    const column = Math.max(-1, ...parents.map((parent) => parent.column)) + 1;
    dots.set(commit.id, {
      commit,
      count: run.length,
      column,
      lane: laneOf.get(commit.id) ?? 0,
      parents,
      afterGap: gaps.has(oldest.id),
    });
  }
  return { dots: [...dots.values()], simplified: laneOf.size < commits.length };
}
