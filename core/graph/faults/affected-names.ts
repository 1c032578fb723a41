import type { GraphSymbol } from '../graph';
import type { SymbolChange } from '../identity/changes';
import { isType, withMembers } from '../queries/symbols';
import type { Inspection } from './fault';
import { wordsIn } from './near-changes';

/** Whether a symbol can no longer be found where it was: it is gone, renamed, moved or no longer exported. */
export function isDisplaced({ change, old, symbol }: SymbolChange): boolean {
  return change === 'removed' || (!!old && (old.id !== symbol.id || old.exported !== symbol.exported));
}

/** Returns the symbols that a file imported or exported on lines that the change removed. */
function symbolsBehindRemovedLines({ before, after, origin }: Inspection, path: string): GraphSymbol[] {
  const oldPath = origin.pathOf(path);
  const [oldLines = [], kept] = [before.sourceOf(oldPath)?.lines, new Set(after.sourceOf(path)?.lines)];
  const isGone = ({ line }: { line: number }) => !kept.has(oldLines[line - 1] ?? '');
  const wildcards = before.graph
    .importsIn(oldPath)
    .filter((one) => isGone(one) && oldLines[one.line - 1]?.includes('*'));
  return [
    ...wildcards.flatMap(({ targets }) => targets.flatMap((target) => before.graph.symbolsIn(target))),
    ...[
      ...wordsIn(
        oldLines.filter((text, index) => !kept.has(text) && !before.graph.symbolAround(oldPath, index + 1)),
      ),
    ]
      .flatMap((name) => before.graph.usesNamedIn(oldPath, name).uses)
      .filter((use) => use.kind !== 'call' && isGone(use))
      .map(({ to }) => to),
    ...before.graph.symbolsIn(oldPath).filter((symbol) => symbol.exported && isGone(symbol)),
  ].filter(({ parent }) => !parent);
}

/** Returns the members that a type inherited from a base which it no longer has. */
function membersOfLostBases(
  { before, after }: Inspection,
  { old, symbol, hasNewSignature }: SymbolChange,
): GraphSymbol[] {
  if (!old || !hasNewSignature || !isType(old)) return [];
  const kept = new Set(after.graph.supers(symbol).map(({ name }) => name));
  return before.graph
    .supers(old)
    .flatMap((base) => (kept.has(base.name) ? [] : withMembers(before.graph, base)));
}

/** Lists the old symbols that code in unchanged files may no longer find. */
export function findAffectedSymbols(inspection: Inspection): Set<GraphSymbol> {
  const { changes, files } = inspection;
  return new Set([
    ...changes.filter(isDisplaced).flatMap(({ old }) => old ?? []),
    ...changes.flatMap((one) => membersOfLostBases(inspection, one)),
    ...files.flatMap(({ path, reason }) => (reason ? [] : symbolsBehindRemovedLines(inspection, path))),
  ]);
}
