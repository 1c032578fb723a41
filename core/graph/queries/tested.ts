import type { ReachingTest } from '../../schemas/graph';
import { type Message, msg } from '../../schemas/message';
import type { Graph, GraphSymbol } from '../graph';
import { notesOf, perGraph } from './per-graph';
import type { Link } from './reach/link';
import { filesToSearch } from './reach/links';
import { findNearestTest, isFollowed, type Step, walkBack } from './reach/search';
import { isInTestCode, testCaseAt } from './reach/test-cases';
import { roleOf, roleOfSymbol } from './roles';

interface TestVerdict {
  tested: 'yes' | 'no' | 'unknown';
  /** Why the answer is `unknown`. */
  why?: Message;
  /** The number of steps from the nearest test, if the answer is `yes`. */
  distance?: number;
  /** A shorter way was not searched, so `distance` is an upper bound. */
  mayHaveNearerTest?: true;
}

interface FoundTests extends TestVerdict {
  /** One row for each test case, with certain ones first and then the nearest. */
  tests: ReachingTest[];
  testCount: number;
  testFileCount: number;
  /** The search stopped early, so the counts are lower bounds. */
  mayBeMore?: true;
}

/** Once tests are found, the search for more ends after this many symbols. */
const maxVisitedForCount = 300;
/**
 * It also passes over the symbols whose names would take it into more files than this. A review asks about many symbols
 * and shows few tests of each, so it searches less once it has `manyTests`.
 */
const maxFilesForCount = { thorough: 300, brief: 120, briefWithMany: 30 };
const manyTests = 20;

type Effort = 'thorough' | 'brief';

/** Says why no symbol of a graph can be known to lack tests, if that is so. */
const whyIncomplete = perGraph((graph): Message | undefined => {
  if (graph.withheld > 0) return msg`Some source files are withheld, and a test may reach it through them.`;
  const unread = notesOf(graph)
    .filesWith('skipped')
    .find(
      (path) =>
        !notesOf(graph).of(path).quoted &&
        /^(?:product|test)$/.test(roleOf(graph, path)) &&
        graph.file(path)?.skipped !== 'minified',
    );
  return unread ? msg`${unread} could not be read, and a test may reach it through that file.` : undefined;
});

/** Decides whether any test reaches a symbol, without listing the tests. */
export function isTested(graph: Graph, symbol: GraphSymbol): TestVerdict {
  if (roleOfSymbol(graph, symbol) === 'test') return { tested: 'yes', distance: 0 };
  const sure = findNearestTest(graph, symbol, 'sure');
  if (sure) {
    const { distance, leastDistance } = sure;
    return { tested: 'yes', distance, ...(leastDistance < distance && { mayHaveNearerTest: true }) };
  }
  const doubtful = sure === null ? findNearestTest(graph, symbol, 'doubtful') : undefined;
  if (doubtful === undefined)
    return { tested: 'unknown', why: msg`Too much code depends on it to search all of it for tests.` };
  const why = doubtful
    ? (doubtful.doubt ??
      msg`A test reaches a call that may lead to it, but none was found to make an object of the type that this needs.`)
    : whyIncomplete(graph);
  return why ? { tested: 'unknown', why } : { tested: 'no' };
}

function listTests(graph: Graph, symbol: GraphSymbol, effort: Effort) {
  const cases = new Map<string, ReachingTest>();
  const support = new Map<string, ReachingTest>();
  const visited = new Set<Link['from']>();
  const rowOf = ({ path, line, distance, confidence }: Step, name: string | undefined): ReachingTest => ({
    ...(name ? { name } : {}),
    path,
    line,
    distance,
    confidence,
  });
  function add(step: Step): void {
    const { from, path } = step;
    const found = testCaseAt(graph, step);
    if (found && !cases.has(found.key)) cases.set(found.key, rowOf(step, found.name));
    if (!found && !support.has(path))
      support.set(path, rowOf(step, typeof from === 'string' ? undefined : from.name));
    // A helper leads on to the tests that call it. Nothing leads on from a test.
    if (found || typeof from === 'string') visited.add(from);
  }
  const searched = new Set<string>();
  let mayBeMore = false;
  for (const steps of walkBack(graph, symbol, (link) => isFollowed(graph, link, 'sure'), visited)) {
    for (const step of steps) if (isInTestCode(graph, step)) add(step);
    const unvisited = new Set(steps.map(({ from }) => from)).difference(visited);
    const isLong = unvisited.size > 0 && visited.size + unvisited.size - cases.size > maxVisitedForCount;
    if (isLong && cases.size + support.size > 0) {
      mayBeMore = true;
      break;
    }
    const maxFiles =
      maxFilesForCount[effort === 'brief' && cases.size >= manyTests ? 'briefWithMany' : effort];
    const users = Array.from(unvisited, (code) => ({ code, paths: filesToSearch(graph, code) }));
    for (const { code, paths } of users.sort((one, other) => one.paths.length - other.paths.length)) {
      const added = paths.filter((path) => !searched.has(path));
      const isAffordable = searched.size + added.length <= maxFiles;
      if (isAffordable) for (const path of added) searched.add(path);
      else visited.add(code);
      mayBeMore ||= !isAffordable;
    }
  }
  const nearest = mayBeMore && cases.size + support.size === 0 && findNearestTest(graph, symbol, 'sure');
  if (nearest) add(nearest);
  // A fixture or a hook runs for tests that do not name it, so it counts as one where no test case was found.
  const files = new Set(Array.from(cases.values(), ({ path }) => path));
  const fixtures = [...support.values()].filter(
    ({ path, name }) => !files.has(path) && (cases.size === 0 || !name),
  );
  const tests = [...cases.values(), ...fixtures].sort(
    (one, other) => one.confidence.localeCompare(other.confidence) || one.distance - other.distance,
  );
  return { tests, mayBeMore };
}

/**
 * Finds the tests that reach a symbol, at any distance and through the language's implicit calls. The answer is
 * `no` only if no use, unresolved name, string or registration could lead from a test to the symbol.
 */
export function findTests(graph: Graph, symbol: GraphSymbol, effort: Effort = 'thorough'): FoundTests {
  const verdict = isTested(graph, symbol);
  const { tests, mayBeMore } = verdict.distance
    ? listTests(graph, symbol, effort)
    : { tests: [], mayBeMore: false };
  return {
    ...verdict,
    tests,
    testCount: tests.length,
    testFileCount: new Set(tests.map(({ path }) => path)).size,
    ...(mayBeMore && { mayBeMore }),
  };
}
