import type { Graph, GraphSymbol } from '../../graph';
import { notesOf } from '../per-graph';
import { roleOf, roleOfUse } from '../roles';
import { isCallable } from '../symbols';
import type { Link } from './link';
import { declarationOf } from './owners';

interface TestCase {
  /** It is the same for all lines of one test case. */
  key: string;
  name: string | undefined;
}

export function isInTestCode(graph: Graph, { from, path }: Pick<Link, 'from' | 'path'>): boolean {
  return (typeof from === 'string' ? roleOf(graph, path) : roleOfUse(graph, { from, path })) === 'test';
}

function isTestCase(graph: Graph, symbol: GraphSymbol): boolean {
  if (!symbol.test || !isCallable(symbol)) return false;
  if (/^func Example\w*\(\)/.test(symbol.signature)) return true;
  // Rust marks all that is in a test module as a test, and only the helpers there have callers.
  const isHelper = () =>
    symbol.path.endsWith('.rs') && graph.usesOf(symbol).some(({ confidence }) => confidence === 'certain');
  return declarationOf(symbol).fact.test === true && !isHelper();
}

/** Returns the test case that a line of test code is in. A fixture, a hook or a helper is in none. */
export function testCaseAt(
  graph: Graph,
  { from, path, line }: Pick<Link, 'from' | 'path' | 'line'>,
): TestCase | undefined {
  for (let symbol = typeof from === 'string' ? undefined : from; symbol; symbol = symbol.parent)
    if (isTestCase(graph, symbol)) return { key: symbol.id, name: symbol.name };
  const [start] =
    notesOf(graph)
      .of(path)
      .cases?.findLast(([first, last]) => first <= line && line <= last) ?? [];
  return start === undefined ? undefined : { key: `${path}:${start}`, name: undefined };
}
