import { type ChangedSymbol, fullName } from '../../schemas/graph';
import type { Graph, GraphSymbol } from '../graph';
import { isCallable, isType } from '../queries/symbols';
import { commentsIn, ownCode, type ReviewSide, type Sides, squeezed, without } from './text';

export interface Change {
  change: ChangedSymbol['change'];
  /** As it is now, or as it last was. */
  symbol: GraphSymbol;
  /** Undefined for one that was added. */
  old: GraphSymbol | undefined;
}

/** What is declared inside a function is a part of its body. */
function isReviewed(symbol: GraphSymbol): boolean {
  const { parent } = symbol;
  if (!parent) return true;
  const holdsApi =
    isType(parent) || (parent.kind === 'variable' && !isCallable(parent) && isCallable(symbol));
  return holdsApi && isReviewed(parent);
}

export function reviewedIn(graph: Graph, path: string): GraphSymbol[] {
  return graph.symbolsIn(path).filter(isReviewed);
}

/** Finds each old symbol's successor, trying the surest signs first. */
function pairUp(
  olds: GraphSymbol[],
  news: GraphSymbol[],
  { newPaths }: Sides,
): Map<GraphSymbol, GraphSymbol> {
  const successors = new Map<GraphSymbol, GraphSymbol>();
  const isOld = new Set(olds);
  const [unpairedOld, unpairedNew] = [new Set(olds), new Set(news)];
  const pairBy = (signs: (symbol: GraphSymbol) => unknown[] | false, mustBeAlone = false) => {
    const keyOf = (symbol: GraphSymbol) => String(signs(symbol));
    const candidates = Map.groupBy(unpairedNew, keyOf);
    candidates.delete('false');
    for (const [key, own] of Map.groupBy(unpairedOld, keyOf)) {
      const others = candidates.get(key) ?? [];
      for (const [index, old] of mustBeAlone && own.length + others.length > 2 ? [] : own.entries()) {
        const successor = others[index];
        if (!successor) break;
        successors.set(old, successor);
        unpairedOld.delete(old);
        unpairedNew.delete(successor);
      }
    }
  };
  const fileOf = (symbol: GraphSymbol) => (isOld.has(symbol) && newPaths.get(symbol.path)) || symbol.path;
  const parentOf = (one: GraphSymbol) =>
    (one.parent && isOld.has(one) ? successors.get(one.parent) : one.parent)?.id;
  const hasBody = (one: GraphSymbol) => one.endLine - one.startLine >= 2 && one.bodyHash !== 0;
  const pairMembers = () => {
    pairBy((one) => !!parentOf(one) && [parentOf(one), one.name, one.signatureHash]);
    pairBy((one) => !!parentOf(one) && [parentOf(one), one.name]);
  };

  pairBy((one) => [fileOf(one), fullName(one), one.signatureHash, one.bodyHash]);
  pairBy((one) => [fileOf(one), fullName(one), one.signatureHash]);
  pairBy((one) => [fileOf(one), fullName(one)]);
  pairBy((one) => !one.parent && [fullName(one), one.signatureHash, one.bodyHash]);
  pairBy((one) => hasBody(one) && !one.parent && [one.name, one.bodyHash]);
  pairBy((one) => !one.parent && !one.test && one.exported && [fullName(one), one.kind], true);
  pairBy((one) => hasBody(one) && [fileOf(one), one.container, one.kind, one.bodyHash], true);
  pairMembers();
  pairBy((one) => hasBody(one) && [one.name, one.bodyHash], true);
  pairBy((one) => hasBody(one) && !one.parent && [one.kind, one.bodyHash], true);
  pairMembers();
  return successors;
}

/** A value's signature is what stands before the value. */
function declarationOf(side: ReviewSide, symbol: GraphSymbol): string {
  const comments = commentsIn(side, symbol).map((comment) => comment.replace(/\s+/g, ' ').trim());
  const text = without(symbol.signature, comments).replace(/^(?:export|pub) /, '');
  return squeezed(isCallable(symbol) || isType(symbol) ? text : (text.split(/=(?!>)/)[0] ?? ''));
}

/** As `self.total = 0` does: the method's change says it all. */
function standsInMethod(graph: Graph, { kind, path, line }: GraphSymbol): boolean {
  const holds = (other: GraphSymbol) => isCallable(other) && other.line < line && line <= other.endLine;
  return kind === 'field' && graph.symbolsIn(path).some(holds);
}

function codeOf(side: ReviewSide, symbol: GraphSymbol): string {
  const members = reviewedIn(side.graph, symbol.path).filter(({ parent }) => parent === symbol);
  return ownCode(side, symbol, members);
}

function whatHappened(
  old: GraphSymbol,
  now: GraphSymbol,
  isCarried: boolean,
  sides: Sides,
): Change['change'] | undefined {
  if (old.name !== now.name) return 'renamed';
  const isMoved = !isCarried && (old.path !== now.path || old.container !== now.container);
  const hasNewArity = old.arity?.min !== now.arity?.min || old.arity?.max !== now.arity?.max;
  // The members of a type that is no longer exported go with it.
  const isHidden = !isMoved && old.exported && !now.exported && (now.parent?.exported ?? true);
  const isRedeclared = declarationOf(sides.before, old) !== declarationOf(sides.after, now);
  if (hasNewArity || isHidden || isRedeclared) return 'signature';
  if (isMoved) return 'moved';
  if (standsInMethod(sides.after.graph, now)) return undefined;
  const isSame = old.signatureHash === now.signatureHash && old.bodyHash === now.bodyHash;
  if (isSame && sides.after.graph.file(now.path)?.language !== 'python') return undefined;
  return codeOf(sides.before, old) === codeOf(sides.after, now) ? undefined : 'body';
}

/** The members of a type that was added, removed or moved go with it, and are not listed again. */
export function findChanges(sides: Sides, oldPaths: string[], newPaths: string[]): Change[] {
  const olds = oldPaths.flatMap((path) => reviewedIn(sides.before.graph, path));
  const news = newPaths.flatMap((path) => reviewedIn(sides.after.graph, path));
  const successors = pairUp(olds, news, sides);
  const kept = new Set(successors.values());
  const changes: Change[] = news
    .filter(
      (symbol) =>
        !kept.has(symbol) && (!symbol.parent || symbol.parent.kind === 'module' || kept.has(symbol.parent)),
    )
    .map((symbol) => ({ change: 'added', symbol, old: undefined }));
  for (const old of olds) {
    const symbol = successors.get(old);
    const parent = old.parent && successors.get(old.parent);
    const change = symbol
      ? whatHappened(old, symbol, parent !== undefined && parent === symbol.parent, sides)
      : (!old.parent || old.parent.kind === 'module' || parent) && 'removed';
    if (change) changes.push({ change, symbol: symbol ?? old, old });
  }
  return changes;
}
