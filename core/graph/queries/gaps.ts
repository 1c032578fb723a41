import type { UnreadFile, Unresolved } from '../../schemas/graph';
import { type Message, msg } from '../../schemas/message';
import type { Graph, GraphSymbol, UnresolvedUse } from '../graph';
import type { QueryContext } from '../query';
import type { SourcedGraph } from './cite';
import type { Link } from './reach/link';
import { isFollowed, walkBack } from './reach/search';
import { uniqueBy } from './results';
import { isTestFile, rankOfRole, roleOf } from './roles';
import { findUnreadFiles } from './unread';

const withoutProse = { withProse: false };
const maxListed = 10;
const maxNoted = 2;
const nearestCallers = 100;

function inOrder(graph: Graph, files: readonly UnreadFile[] = []): UnreadFile[] {
  const rank = ({ path }: UnreadFile) => (path ? rankOfRole(roleOf(graph, path)) : -1);
  return files.toSorted((one, other) => rank(one) - rank(other));
}

/** Finds the unread files that may use a name, with product code first. Prose is left out. */
export async function findUnreadUsers(context: QueryContext, side: SourcedGraph, name: string) {
  return inOrder(side.graph, (await findUnreadFiles(context, side, [name], withoutProse)).get(name));
}

export function listUnread(files: readonly UnreadFile[]): Pick<Unresolved, 'unreadFiles' | 'unreadCount'> {
  return { unreadFiles: files.slice(0, maxListed), unreadCount: files.length };
}

/** Describes what may be missing from a list of uses. */
export function describeGaps(
  graph: Graph,
  uses: readonly UnresolvedUse[],
  unread: readonly UnreadFile[],
): Unresolved {
  return {
    count: uses.length,
    uses: uses.slice(0, maxListed).map(({ name, path, line }) => ({ name, path, line })),
    skippedFiles: graph.totals.skipped,
    withheldFiles: graph.withheld,
    ...listUnread(unread),
  };
}

function describeUnread(name: string, { path, reason }: UnreadFile): Message {
  if (reason === 'search_failed')
    return msg`The search for ${name} in the files that the graph does not read did not finish.`;
  if (reason === 'withheld') return msg`Some files are withheld, and were not searched for ${name}.`;
  return reason === 'unreadable' || reason === 'not_searched'
    ? msg`${path} could not be searched for ${name}.`
    : msg`${path} names ${name}, and the graph could not read all of that file.`;
}

/**
 * Names the direct and indirect callers of a symbol that no test reaches. Links by name alone soon lead everywhere, so
 * beyond the nearest callers it keeps to the code that the search for tests has already visited.
 */
function namesOfCallers(graph: Graph, symbol: GraphSymbol): string[] {
  const namesAlong = (follows: (link: Link) => boolean) =>
    walkBack(graph, symbol, (link) => !link.doubt && follows(link)).flatMap((steps) =>
      steps.flatMap(({ from }) => (typeof from === 'string' ? [] : from.name)),
    );
  const nearest = namesAlong(() => true)
    .take(nearestCallers)
    .toArray();
  if (nearest.length < nearestCallers) return nearest;
  return [...nearest, ...namesAlong((link) => isFollowed(graph, link, 'doubtful'))];
}

/**
 * Checks symbols that no test reaches in the graph against the files that the graph did not read. It returns why
 * the answer is `unknown` for each one that such a file names, or whose callers an unread test names.
 */
export async function findReasonsToDoubt(
  context: QueryContext,
  side: SourcedGraph,
  untested: readonly GraphSymbol[],
): Promise<Map<GraphSymbol, Message>> {
  const { graph } = side;
  const callers = new Map(untested.map((symbol) => [symbol, namesOfCallers(graph, symbol)]));
  // The graph knows every word of a source file with syntax errors, and has already followed them.
  const options = { ...withoutProse, needsBrokenFiles: () => false };
  const isTest = (path: string) => isTestFile(graph, path);
  const [inAnyFile, inTests] = await Promise.all([
    findUnreadFiles(
      context,
      side,
      untested.map(({ name }) => name),
      options,
    ),
    findUnreadFiles(context, side, [...callers.values()].flat(), { ...options, among: isTest }),
  ]);
  const reasons = new Map<GraphSymbol, Message>();
  for (const [symbol, others] of callers) {
    const searches = [[symbol.name, inAnyFile] as const, ...others.map((name) => [name, inTests] as const)];
    for (const [name, unread] of searches) {
      const [file] = inOrder(graph, unread.get(name));
      if (file && !reasons.has(symbol)) reasons.set(symbol, describeUnread(name, file));
    }
  }
  return reasons;
}

/** Says which unread files may use any of these names, in a few sentences. */
export async function noteUnread(
  context: QueryContext,
  side: SourcedGraph,
  names: readonly string[],
): Promise<Message[]> {
  const found = [...(await findUnreadFiles(context, side, names, withoutProse))].flatMap(([name, files]) =>
    inOrder(side.graph, files).map((file) => ({ name, file })),
  );
  const files = uniqueBy(found, ({ file }) => file.path);
  const notes = files.slice(0, maxNoted).map(({ name, file }) => describeUnread(name, file));
  return files.length > maxNoted ? [...notes, msg`More such files: ${files.length - maxNoted}`] : notes;
}
