import { fullName } from '../../schemas/graph';
import type { GraphSymbol, UnresolvedUse, Use } from '../graph';
import type { Origin } from '../review/origin';
import type { Inspection } from './fault';
import { linesMissingFrom, wordsIn } from './near-changes';

/** Finds where an earlier use stands on the new side, if its line is still there. */
export function followUse(
  { after, identity }: Inspection,
  origin: Origin,
  use: Use,
): UnresolvedUse | undefined {
  const path = identity.pairs.newPaths.get(use.path) ?? use.path;
  const text = origin.side.sourceOf(use.path)?.lines[use.line - 1];
  const lines = origin.hasSameFile(path)
    ? [use.line]
    : (after.sourceOf(path)?.lines ?? []).flatMap((line, index) => (line === text ? index + 1 : []));
  const holderName = (identity.pairs.successorOf(use.from) ?? use.from)?.name;
  const line = lines.find(
    (number) => lines.length === 1 || after.graph.symbolAround(path, number)?.name === holderName,
  );
  if (line === undefined || !after.graph.file(path)) return undefined;
  const { to: _gone, confidence: _sure, ...site } = use;
  return { ...site, path, line, from: after.graph.symbolAround(path, line), reason: 'unknown' };
}

/**
 * Finds the uses of a member that is gone, which now seem to reach outside code. The resolver takes a member that a
 * type lacks to come from a base or a trait that it cannot see, but it knows where this one came from.
 */
export async function findLostUses(inspection: Inspection): Promise<UnresolvedUse[]> {
  const { after, origin: first, origins, changes, changedPaths } = inspection;
  const isGone = (old: GraphSymbol) =>
    !!old.container &&
    old.kind !== 'constructor' &&
    !after.graph.symbolsNamed(old.name).some((now) => fullName(now) === fullName(old));
  const lost: UnresolvedUse[] = [];
  for (const origin of origins) {
    const { graph } = origin.side;
    const uses = (
      origin === first
        ? changes.flatMap(({ change, old }) =>
            (change === 'removed' || change === 'renamed') && old && isGone(old) ? graph.usesOf(old) : [],
          )
        : changedPaths
            .flatMap((path) =>
              [
                ...wordsIn(
                  linesMissingFrom(
                    after.sourceOf(path)?.lines ?? [],
                    first.side.sourceOf(first.pathOf(path))?.lines ?? [],
                  ),
                ),
              ].flatMap((name) => graph.usesNamedIn(origin.pathOf(path), name).uses),
            )
            .filter(({ to }) => isGone(to))
    ).filter(({ confidence }) => confidence === 'certain');
    await origin.load(uses.map(({ path }) => path));
    const isSettled = ({ path, line, name }: UnresolvedUse) =>
      after.graph
        .usesNamedIn(path, name)
        .uses.some((now) => now.line === line && now.name === name && now.confidence === 'certain');
    lost.push(
      ...uses.flatMap((use) => followUse(inspection, origin, use) ?? []).filter((use) => !isSettled(use)),
    );
  }
  return lost;
}
