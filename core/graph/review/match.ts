import { type ChangedSymbol, fullName } from '../../schemas/graph';
import type { Graph, GraphSymbol } from '../graph';
import { isCallable, isType } from '../queries/symbols';
import {
  commentsIn,
  ownCode,
  type ReviewSide,
  type ReviewSides,
  withoutComments,
  withoutFormatting,
} from './text';

/** A symbol that differs between the two sides of a review. */
export interface SymbolChange {
  change: ChangedSymbol['change'];
  /** The symbol on the new side, or on the old side if it was removed. */
  symbol: GraphSymbol;
  /** The symbol on the old side, or `undefined` if it was added. */
  old: GraphSymbol | undefined;
}

/**
 * Checks whether a symbol is reviewed by itself. One declared inside a function counts as part of that
 * function's body.
 */
function isReviewed(symbol: GraphSymbol): boolean {
  const { parent } = symbol;
  if (!parent) return true;
  const holdsApi =
    isType(parent) || (parent.kind === 'variable' && !isCallable(parent) && isCallable(symbol));
  return holdsApi && isReviewed(parent);
}

export function reviewedSymbolsIn(graph: Graph, path: string): GraphSymbol[] {
  return graph.symbolsIn(path).filter(isReviewed);
}

/** Matches each old symbol to its new counterpart, trying the strongest evidence first. */
function matchSymbols(
  olds: GraphSymbol[],
  news: GraphSymbol[],
  { newPaths }: ReviewSides,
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

/**
 * Returns a symbol's signature without comments or formatting. For a variable, that is the text before its
 * value.
 */
function declarationOf(side: ReviewSide, symbol: GraphSymbol): string {
  const comments = commentsIn(side, symbol).map((comment) => comment.replace(/\s+/g, ' ').trim());
  const text = withoutComments(symbol.signature, comments).replace(/^(?:export|pub) /, '');
  return withoutFormatting(isCallable(symbol) || isType(symbol) ? text : (text.split(/=(?!>)/)[0] ?? ''));
}

/**
 * Checks for a field declared inside a method, as by `self.total = 0`. Its change is reported as the
 * method's.
 */
function isDeclaredInMethod(graph: Graph, { kind, path, line }: GraphSymbol): boolean {
  const holds = (other: GraphSymbol) => isCallable(other) && other.line < line && line <= other.endLine;
  return kind === 'field' && graph.symbolsIn(path).some(holds);
}

function codeOf(side: ReviewSide, symbol: GraphSymbol): string {
  const members = reviewedSymbolsIn(side.graph, symbol.path).filter(({ parent }) => parent === symbol);
  return ownCode(side, symbol, members);
}

function classifyChange(
  old: GraphSymbol,
  now: GraphSymbol,
  isCarried: boolean,
  sides: ReviewSides,
): SymbolChange['change'] | undefined {
  if (old.name !== now.name) return 'renamed';
  const isMoved = !isCarried && (old.path !== now.path || old.container !== now.container);
  const hasNewArity = old.arity?.min !== now.arity?.min || old.arity?.max !== now.arity?.max;
  // When a type stops being exported, its members are not reported separately.
  const isHidden = !isMoved && old.exported && !now.exported && (now.parent?.exported ?? true);
  const isRedeclared = declarationOf(sides.before, old) !== declarationOf(sides.after, now);
  if (hasNewArity || isHidden || isRedeclared) return 'signature';
  if (isMoved) return 'moved';
  if (isDeclaredInMethod(sides.after.graph, now)) return undefined;
  const isSame = old.signatureHash === now.signatureHash && old.bodyHash === now.bodyHash;
  if (isSame && sides.after.graph.file(now.path)?.language !== 'python') return undefined;
  return codeOf(sides.before, old) === codeOf(sides.after, now) ? undefined : 'body';
}

/**
 * Lists the changed symbols. The members of a type that was added, removed or moved are not listed
 * separately.
 */
export function findChanges(sides: ReviewSides, oldPaths: string[], newPaths: string[]): SymbolChange[] {
  const olds = oldPaths.flatMap((path) => reviewedSymbolsIn(sides.before.graph, path));
  const news = newPaths.flatMap((path) => reviewedSymbolsIn(sides.after.graph, path));
  const successors = matchSymbols(olds, news, sides);
  const kept = new Set(successors.values());
  const changes: SymbolChange[] = news
    .filter(
      (symbol) =>
        !kept.has(symbol) && (!symbol.parent || symbol.parent.kind === 'module' || kept.has(symbol.parent)),
    )
    .map((symbol) => ({ change: 'added', symbol, old: undefined }));
  for (const old of olds) {
    const symbol = successors.get(old);
    const parent = old.parent && successors.get(old.parent);
    const change = symbol
      ? classifyChange(old, symbol, parent !== undefined && parent === symbol.parent, sides)
      : (!old.parent || old.parent.kind === 'module' || parent) && 'removed';
    if (change) changes.push({ change, symbol: symbol ?? old, old });
  }
  return changes;
}
