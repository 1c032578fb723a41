import type { Message } from '../../../schemas/message';
import type { Graph } from '../../graph';
import { perGraph } from '../per-graph';
import type { Code, Link } from './link';
import { linksTo } from './links';
import { isInTestCode } from './test-cases';

/** A link, with what is known of the whole chain from it to the start of a search. */
export interface Step extends Link {
  /** The number of links in the chain. */
  distance: number;
}

/** The most symbols that one search looks at. Each may resolve a name in every file that has it. */
const maxVisited = 20_000;

/**
 * Walks backwards from some code, breadth first, and yields the steps at each distance. The caller stops it when
 * it has seen enough.
 */
export function* walkBack(
  graph: Graph,
  start: Code,
  follows: (link: Link) => boolean,
  visited = new Set<Code>(),
): Generator<Step[]> {
  visited.add(start);
  let frontier: Pick<Step, 'from' | 'confidence' | 'doubt'>[] = [{ from: start, confidence: 'certain' }];
  for (let distance = 1; frontier.length > 0; distance++) {
    const steps = frontier
      .flatMap((before) =>
        linksTo(graph, before.from)
          .filter(follows)
          .map((link): Step => {
            const confidence = before.confidence === 'certain' ? link.confidence : 'possible';
            return { ...link, distance, confidence, ...(before.doubt && { doubt: before.doubt }) };
          }),
      )
      .sort((one, other) => one.confidence.localeCompare(other.confidence));
    yield steps;
    frontier = steps.filter(({ from }) => visited.size < visited.add(from).size);
  }
}

/** How far the nearest test is, and the first doubtful link on the way to it, if there is one. */
export interface Nearest {
  distance: number;
  doubt?: Message | undefined;
}

/** Which links a search follows. The searches for a type do not check `needs`, or they could go round in circles. */
type Search = 'sure' | 'doubtful' | 'sure type' | 'doubtful type';

/** What earlier searches found. `null` means that no test reaches the code. */
const foundBefore = perGraph((_graph, _search: Search) => new Map<Code, Nearest | null>());

export function isFollowed(graph: Graph, { doubt, needs = [], isByName }: Link, search: Search): boolean {
  if (doubt && search.startsWith('sure')) return false;
  if (needs.length === 0 || search.endsWith('type')) return true;
  // A type can be constructed by reflection, so a real use is never ruled out by its type alone.
  if (search === 'doubtful' && !isByName) return true;
  const forType = search === 'sure' ? 'sure type' : 'doubtful type';
  return needs.some((type) => findNearestTest(graph, type, forType) !== null);
}

/** Finds the nearest test that reaches some code. It is `null` if there is none, and `undefined` if the search gave up. */
export function findNearestTest(graph: Graph, start: Code, search: Search): Nearest | null | undefined {
  const known = foundBefore(graph, search);
  if (known.has(start)) return known.get(start);
  const visited = new Set<Code>();
  let nearest: Nearest | null = null;
  const follows = (link: Link) => known.get(link.from) !== null && isFollowed(graph, link, search);
  for (const steps of walkBack(graph, start, follows, visited)) {
    for (const step of steps) {
      const further =
        step.isDoctest || isInTestCode(graph, step)
          ? { distance: 0, doubt: undefined }
          : known.get(step.from);
      if (!further) continue;
      visited.add(step.from);
      const distance = step.distance + further.distance;
      if (!nearest || distance < nearest.distance) nearest = { distance, doubt: step.doubt ?? further.doubt };
    }
    if (nearest && nearest.distance <= (steps[0]?.distance ?? 0) + 1) break;
    if (visited.size > maxVisited) return nearest ?? undefined;
  }
  for (const code of nearest ? [start] : visited) known.set(code, nearest);
  return nearest;
}
