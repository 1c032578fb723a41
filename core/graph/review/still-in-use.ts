import { fullName, type Risk } from '../../schemas/graph';
import { type Message, msg } from '../../schemas/message';
import type { GraphSymbol, UnresolvedUse, Use, UsePlace } from '../graph';
import type { Change } from './match';
import { riskAt } from './risk';
import { isUpdated, type Sides } from './text';

function whatWentWrong({ change, symbol }: Change, old: GraphSymbol): Message {
  const name = fullName(old);
  if (change === 'removed') return msg`${name} was removed, and is still used.`;
  if (change === 'renamed')
    return msg`${name} was renamed to ${symbol.name}, and is still used by its old name.`;
  return old.path === symbol.path && old.container === symbol.container
    ? msg`${name} is no longer exported, and is still used.`
    : msg`${name} was moved to ${symbol.path}, and is still looked for in its old place.`;
}

function isSameUse(one: UsePlace, other: UsePlace): boolean {
  return one.name === other.name && one.from?.name === other.from?.name;
}

/** An import of a file that is gone can look like one of an outside package, whose uses are not kept. */
function brokenImports(
  { before, after, newPaths }: Sides,
  old: GraphSymbol,
  uses: readonly Use[],
): UsePlace[] {
  if (after.graph.file(old.path)) return [];
  return uses
    .filter(({ kind }) => kind === 'import')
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

/** Uses that led to a symbol before the change, or that the change wrote, and that lead nowhere now. */
export function stillInUse(change: Change, sides: Sides): Risk[] {
  const { old } = change;
  if (!old) return [];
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
  const isGone = change.change === 'removed' || change.change === 'renamed';
  const dangling = [...new Set([old.name, ...earlier.map(({ name }) => name)])]
    .flatMap((name) => after.graph.unresolvedNamed(name))
    .filter((use) => !wasOpen(use))
    .filter((use) =>
      use.reason === 'unknown'
        ? isGone && old.kind !== 'field' && ledToIt(use) && !isUpdated(sides, use)
        : ledToIt(use) ||
          (isGone && use.reason === 'missing' && use.name === old.name && importsItsFile(use)),
    );
  const uses = [
    ...dangling.map(
      (use) => ({ ...use, confidence: use.reason === 'unknown' ? 'possible' : 'certain' }) as const,
    ),
    ...brokenImports(sides, old, earlier).map((use) => ({ ...use, confidence: 'certain' }) as const),
  ];
  const severity = uses.some(({ confidence }) => confidence === 'certain') ? 'high' : 'medium';
  return riskAt('removed_in_use', severity, old, whatWentWrong(change, old), uses);
}
