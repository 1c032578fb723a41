import type { Graph } from '../../graph';
import { perGraph } from '../per-graph';
import type { Code, Link } from './link';
import { filesToSearch, linksFromTests, linksTo } from './links';
import { isInTestCode } from './test-cases';

/** A link, with what is known of the whole chain from it to the start of a search. */
export interface Step extends Link {
  /** The number of links in the chain. */
  distance: number;
}

/** The step from the test that a search found. */
interface NearestTest extends Step {
  /** No test is nearer than this. It is less than `distance` if the search left a shorter way unexplored. */
  leastDistance: number;
}

/** The most symbols that one search looks at. Each may resolve a name in every file that has it. */
const maxVisited = 20_000;

/** A name that more files have than this is common. Its uses are resolved only if no other way leads to a test. */
const mostFilesOfRareName = 100;

type Chain = Pick<Step, 'from' | 'confidence' | 'doubt' | 'distance'>;

function extend(before: Chain, link: Link): Step {
  const confidence = before.confidence === 'certain' ? link.confidence : 'possible';
  return { ...link, distance: before.distance + 1, confidence, ...(before.doubt && { doubt: before.doubt }) };
}

const byConfidence = (one: Chain, other: Chain) =>
  Number(one.confidence > other.confidence) - Number(one.confidence < other.confidence);

/**
 * Walks backwards from some code, breadth first, and yields the steps at each distance. The caller stops it when
 * it has seen enough. It goes no further from the code that the caller adds to `visited`.
 */
export function* walkBack(
  graph: Graph,
  start: Code,
  follows: (link: Link) => boolean,
  visited = new Set<Code>(),
): Generator<Step[]> {
  visited.add(start);
  let frontier: Chain[] = [{ from: start, confidence: 'certain', distance: 0 }];
  while (frontier.length > 0) {
    const steps = frontier
      .flatMap((before) =>
        linksTo(graph, before.from)
          .filter(follows)
          .map((link) => extend(before, link)),
      )
      .sort(byConfidence);
    yield steps;
    frontier = steps.filter(({ from }) => visited.size < visited.add(from).size);
  }
}

/** Which links a search follows. The searches for a type do not check `needs`, or they could go round in circles. */
type Search = 'sure' | 'doubtful' | 'sure type' | 'doubtful type';

/** What earlier searches found. `null` means that no test reaches the code. */
const foundBefore = perGraph((_graph, _search: Search) => new Map<Code, NearestTest | null>());

export function isFollowed(graph: Graph, { doubt, needs = [], isByName }: Link, search: Search): boolean {
  if (doubt && search.startsWith('sure')) return false;
  if (needs.length === 0 || search.endsWith('type')) return true;
  // A type can be constructed by reflection, so a real use is never ruled out by its type alone.
  if (search === 'doubtful' && !isByName) return true;
  const forType = search === 'sure' ? 'sure type' : 'doubtful type';
  return needs.some((type) => findNearestTest(graph, type, forType) !== null);
}

/**
 * Finds a test that reaches some code, with the first doubtful link on the way if there is one. It is the nearest test,
 * unless that is behind a common name. The result is `null` if there is none, and `undefined` if the search gave up.
 */
export function findNearestTest(graph: Graph, start: Code, search: Search): NearestTest | null | undefined {
  const known = foundBefore(graph, search);
  if (known.has(start)) return known.get(start);
  const visited = new Set<Code>([start]);
  const costOf = ({ from }: Chain) => filesToSearch(graph, from).length;
  const isTest = (link: Link) => link.isDoctest || isInTestCode(graph, link);
  let leastDistance = Infinity;
  const found = (test: Step) =>
    known.set(start, { ...test, leastDistance: Math.min(leastDistance, test.distance) }).get(start);
  const waiting: Chain[] = [{ from: start, confidence: 'certain', distance: 0 }];
  let nearest: Step | undefined;
  while (waiting.length > 0) {
    waiting.sort((one, other) => costOf(one) - costOf(other));
    const rare = waiting.findLastIndex((chain) => costOf(chain) <= mostFilesOfRareName) + 1;
    const frontier = waiting.splice(0, nearest ? rare : Math.max(rare, 1));
    for (const { distance } of waiting) leastDistance = Math.min(leastDistance, distance + 1);
    if (nearest && frontier.every(({ distance }) => distance + 1 >= (nearest?.distance ?? 0))) break;
    for (const before of frontier) {
      const link = linksFromTests(graph, before.from).find(
        (one) => isTest(one) && isFollowed(graph, one, search),
      );
      if (link) return found(extend(before, link));
    }
    for (const before of frontier) {
      for (const link of linksTo(graph, before.from)) {
        const further = known.get(link.from);
        if (further === null || (visited.has(link.from) && !isTest(link)) || !isFollowed(graph, link, search))
          continue;
        const step = extend(before, link);
        if (isTest(link)) return found(step);
        visited.add(link.from);
        if (further) leastDistance = Math.min(leastDistance, step.distance + further.leastDistance);
        if (!further) waiting.push(step);
        else if (step.distance + further.distance < (nearest?.distance ?? Infinity))
          nearest = { ...extend(step, further), distance: step.distance + further.distance };
      }
    }
    if (nearest && search.endsWith('type')) break;
    if (visited.size > maxVisited) return nearest && { ...nearest, leastDistance: 1 };
  }
  if (nearest) return found(nearest);
  for (const code of visited) known.set(code, null);
  return null;
}
