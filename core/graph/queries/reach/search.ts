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

/** What earlier searches found, with and without doubtful links. `null` means that no test reaches the code. */
const foundBefore = perGraph((_graph, _withDoubts: boolean) => new Map<Code, Nearest | null>());

/** Finds the nearest test that reaches some code. It is `null` if there is none, and `undefined` if the search gave up. */
export function findNearestTest(graph: Graph, start: Code, withDoubts: boolean): Nearest | null | undefined {
  const known = foundBefore(graph, withDoubts);
  if (known.has(start)) return known.get(start);
  const visited = new Set<Code>();
  let nearest: Nearest | null = null;
  const follows = (link: Link) => (withDoubts || !link.doubt) && known.get(link.from) !== null;
  for (const steps of walkBack(graph, start, follows, visited)) {
    for (const step of steps) {
      const further = isInTestCode(graph, step) ? { distance: 0, doubt: undefined } : known.get(step.from);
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
