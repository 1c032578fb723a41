import type { GraphSymbol } from '../graph';
import type { SymbolChange } from '../identity/changes';
import { linesOf } from '../identity/edits';
import type { Identity } from '../identity/match';
import { isDeclaredIn } from '../queries/symbols';
import type { Side } from './side';

/** What a name means inside a symbol: the repository's symbols, or else the outside module that it is imported from. */
function meaningOf(
  side: Side,
  holder: GraphSymbol,
  name: string,
): { targets: GraphSymbol[]; module?: string | undefined } {
  const { graph } = side;
  const { path } = holder;
  const targets = graph
    .usesNamedIn(path, name)
    .uses.filter(
      ({ from, confidence, to }) =>
        confidence === 'certain' && isDeclaredIn(from, holder) && !isDeclaredIn(to, holder),
    )
    .map(({ to }) => to);
  const names = (text: string, index: number) =>
    /^\s*(?:import|from|use|const .*require)/.test(text) &&
    text.split(/[^\w$]+/).includes(name) &&
    index < holder.startLine;
  const line = (side.sourceOf(path)?.lines.findIndex(names) ?? -1) + 1;
  const imports = graph.importsIn(path).filter((one) => one.line === line);
  return { targets, module: imports.length === 1 && imports[0]?.external ? imports[0].specifier : undefined };
}

/** Finds the names in a symbol that mean something else in the file that it went to. */
export function findReboundNames(
  sides: Record<'before' | 'after', Side>,
  { after, pairs }: Identity,
  old: GraphSymbol,
  symbol: GraphSymbol,
): Set<string> {
  if (pairs.isInPlace(old, symbol) || old.path === symbol.path) return new Set();
  const isSame = (was: GraphSymbol, is: GraphSymbol) =>
    was.id === is.id ||
    pairs.successorOf(was) === is ||
    (was.bodyHash === is.bodyHash && was.signatureHash === is.signatureHash);
  const tokens = after.allTokensOf(symbol).filter(({ kind }) => kind === 'name');
  const rebound = new Set(tokens.map(({ text }) => text)).values().filter((name) => {
    const [was, is] = [meaningOf(sides.before, old, name), meaningOf(sides.after, symbol, name)];
    if (was.targets.length > 0 && is.targets.length > 0)
      return !was.targets.some((target) => is.targets.some((other) => isSame(target, other)));
    return !!(was.module ?? was.targets[0]) && !!(is.module ?? is.targets[0]) && was.module !== is.module;
  });
  return new Set(rebound);
}

/** Marks a symbol that went to another file as edited where one of its names means something else there. */
export function markReboundNames(
  sides: Record<'before' | 'after', Side>,
  identity: Identity,
  one: SymbolChange,
): void {
  const { old, symbol, change } = one;
  if (!old || one.isEdited || (change !== 'moved' && change !== 'renamed')) return;
  const names = findReboundNames(sides, identity, old, symbol);
  if (names.size === 0) return;
  one.isEdited = true;
  one.editedLines = linesOf(
    identity.after.sourceOf(symbol.path),
    identity.after.allTokensOf(symbol).filter(({ kind, text }) => kind === 'name' && names.has(text)),
  );
}
