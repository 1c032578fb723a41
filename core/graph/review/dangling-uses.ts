import { fullName, type Risk } from '../../schemas/graph';
import { type Message, msg } from '../../schemas/message';
import type { GraphSymbol, UnresolvedUse, UseSite } from '../graph';
import type { SymbolChange } from './match';
import { riskAt } from './risk';
import { isUpdated, type ReviewSides } from './text';

function describeDangling({ change, symbol }: SymbolChange, old: GraphSymbol): Message {
  const name = fullName(old);
  if (change === 'removed') return msg`${name} was removed, and is still used.`;
  if (change === 'renamed')
    return msg`${name} was renamed to ${symbol.name}, and is still used by its old name.`;
  return old.path === symbol.path && old.container === symbol.container
    ? msg`${name} is no longer exported, and is still used.`
    : msg`${name} was moved to ${symbol.path}, and is still looked for in its old place.`;
}

function isSameUse(one: UseSite, other: UseSite): boolean {
  return one.name === other.name && one.from?.name === other.from?.name;
}

/**
 * Finds imports of a file that was removed. They can look like imports of an external package, whose uses are
 * not recorded.
 */
function brokenImports({ before, after, newPaths }: ReviewSides, old: GraphSymbol): UseSite[] {
  if (after.graph.file(old.path)) return [];
  return before.graph
    .usesOf(old)
    .filter(({ kind, confidence }) => kind === 'import' && confidence === 'certain')
    .flatMap((use) => {
      const path = newPaths.get(use.path) ?? use.path;
      const specifiers = before.graph.importsIn(use.path).filter(({ targets }) => targets.includes(old.path));
      return after.graph
        .importsIn(path)
        .filter(
          ({ specifier, targets }) =>
            targets.length === 0 && specifiers.some((one) => one.specifier === specifier),
        )
        .map(({ line }) => ({ ...use, path, line }));
    });
}

/**
 * Finds uses that no longer resolve, and that either resolved to this symbol before or were added by the
 * change.
 */
function danglingUses(change: SymbolChange, old: GraphSymbol, sides: ReviewSides): UnresolvedUse[] {
  const { before, after, oldPaths, newPaths } = sides;
  const earlier = before.graph.usesOf(old).filter(({ confidence }) => confidence === 'certain');
  const ledToIt = (use: UnresolvedUse) =>
    earlier.some(
      (one) =>
        (newPaths.get(one.path) ?? one.path) === use.path &&
        (use.reason === 'unknown' ? isSameUse(one, use) : one.name === use.name),
    );
  const wasOpen = (use: UnresolvedUse) =>
    before.graph.file(oldPaths.get(use.path) ?? use.path) !== undefined &&
    before.graph.unresolvedIn(oldPaths.get(use.path) ?? use.path).some((one) => isSameUse(one, use));
  const importsItsFile = ({ path }: UnresolvedUse) =>
    after.graph.importsIn(path).some(({ targets }) => targets.includes(old.path));
  // Fields share their names too often for a name alone to be evidence.
  const isGone = (change.change === 'removed' || change.change === 'renamed') && old.kind !== 'field';
  return [...new Set([old.name, ...earlier.map(({ name }) => name)])]
    .flatMap((name) => after.graph.unresolvedNamed(name))
    .filter((use) =>
      use.reason === 'unknown'
        ? isGone && ledToIt(use) && !isUpdated(sides, use)
        : ledToIt(use) ||
          (isGone && use.reason === 'missing' && use.name === old.name && importsItsFile(use)),
    )
    .filter((use) => !wasOpen(use));
}

/** Reports a symbol that was removed, renamed, moved or unexported while something still uses it. */
export function danglingUseRisks(change: SymbolChange, sides: ReviewSides): Risk[] {
  const { old } = change;
  if (!old) return [];
  const uses = [
    ...danglingUses(change, old, sides).map(
      (use) => ({ ...use, confidence: use.reason === 'unknown' ? 'possible' : 'certain' }) as const,
    ),
    ...brokenImports(sides, old).map((use) => ({ ...use, confidence: 'certain' }) as const),
  ];
  const severity = uses.some(({ confidence }) => confidence === 'certain') ? 'high' : 'medium';
  return riskAt('removed_in_use', severity, old, describeDangling(change, old), uses);
}

/** Returns the symbols that a file imported or exported on lines that the change removed. */
function symbolsBehindRemovedLines({ before, after, newPaths }: ReviewSides, oldPath: string): GraphSymbol[] {
  const path = newPaths.get(oldPath) ?? oldPath;
  const lines = new Set(after.lines.get(path));
  const isGone = (line: number) => !lines.has(before.lines.get(oldPath)?.[line - 1] ?? '');
  const imported = before.graph.usesIn(oldPath).filter(({ kind, from }) => kind === 'import' || !from);
  const wildcards = before.graph
    .importsIn(oldPath)
    .filter(({ line }) => isGone(line) && before.lines.get(oldPath)?.[line - 1]?.includes('*'));
  return [
    ...wildcards.flatMap(({ targets }) => targets.flatMap((target) => before.graph.symbolsIn(target))),
    ...imported.filter(({ line }) => isGone(line)).map(({ to }) => to),
    ...before.graph
      .symbolsIn(oldPath)
      .filter(({ parent, exported, line }) => !parent && exported && isGone(line)),
  ];
}

/**
 * Finds uses that no longer resolve although their symbol still exists, because a re-export, a default export
 * or an import was removed.
 */
export function removedExportRisks(
  sides: ReviewSides,
  oldPaths: readonly string[],
  reported: ReadonlySet<GraphSymbol | undefined>,
): Risk[] {
  const candidates = new Set(oldPaths.flatMap((path) => symbolsBehindRemovedLines(sides, path)));
  return [...candidates].flatMap((old) => {
    const symbol = reported.has(old) ? undefined : sides.after.graph.symbol(old.id);
    if (!symbol || symbol.parent) return [];
    const uses = danglingUses({ change: 'body', symbol, old }, old, sides);
    // An undeclared name may be a built-in of the platform, so it is a lower risk.
    const severity = uses.some(({ reason }) => reason === 'missing') ? 'high' : 'medium';
    const message = msg`An export or an import of ${fullName(old)} was removed, and these uses relied on it.`;
    const sites = uses.map((use) => ({ ...use, confidence: 'certain' }) as const);
    return riskAt('removed_in_use', severity, old, message, sites);
  });
}
