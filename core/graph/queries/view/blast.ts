import { type ChangeReview, fullName } from '../../../schemas/graph';
import { msg } from '../../../schemas/message';
import { type Scene, type SceneNode, type SceneRow, symbolKeyOf } from '../../../schemas/scene';
import { walkDependents } from '../dependents';
import { uniqueBy } from '../results';
import { rankOfRole, roleOfUse } from '../roles';
import { edgeOf, enclosingNode, findByKey, type GraphAtRev, rowOf, symbolNode } from './nodes';
import { trimScene } from './trim';

const deepest = 3;
const maxChangesDrawn = 4;
const maxUsersDrawn = 3;

/**
 * Draws the changed symbols and their dependents, up to three steps away. `before` is the commit in which
 * removed symbols are shown.
 */
export function blastScene(
  version: GraphAtRev,
  { symbols, risks }: ChangeReview,
  before: string | undefined,
): Scene {
  const { graph } = version;
  const changes = symbols.map((change) => {
    const key = symbolKeyOf(change);
    const symbol = change.change === 'removed' ? undefined : findByKey(graph, key);
    const rev = symbol ? version.rev : before;
    const id = symbol?.id ?? `removed ${key.path}:${key.line} ${key.name}`;
    const topic = { kind: 'symbol' as const, symbol: key, rev };
    const node: SceneNode = { id, label: key.name, container: change.container, topic, role: 'changed' };
    // Formatting affects nothing, and a risk names a symbol as it was called before.
    const start = change.change === 'formatting' ? undefined : symbol;
    return {
      start,
      node,
      oldName: fullName(change.before ?? change),
      row: rowOf({ graph, rev }, 'changed', node, key),
    };
  });
  const dangling = risks
    .filter(({ kind }) => kind === 'removed_in_use')
    .flatMap(({ symbol, sites }) => {
      const used = changes.find(({ oldName }) => oldName === symbol)?.node;
      const uses = sites.map((site) => ({ ...site, from: graph.symbolAround(site.path, site.line) }));
      return used ? uses.map((use) => ({ use, used, depth: 1 })) : [];
    });
  const { uses, goesOn } = walkDependents(
    graph,
    changes.flatMap(({ start }) => start ?? []),
    deepest,
  );
  const links = [
    ...dangling,
    ...uses.map(({ use, depth }) => ({ use, depth, used: symbolNode(version, use.to) })),
  ].map((link) => ({ ...link, user: enclosingNode(version, link.use) }));

  const changed = new Set(changes.map(({ node }) => node.id));
  const affected = uniqueBy(links, ({ user }) => user.id)
    .filter(({ user }) => !changed.has(user.id))
    .sort((one, other) => rankOfRole(roleOfUse(graph, one.use)) - rankOfRole(roleOfUse(graph, other.use)));
  const rows = affected.map(
    ({ user, use, depth }): SceneRow => ({
      ...rowOf(version, user.role === 'test' ? 'test' : 'dependent', user, use),
      depth,
    }),
  );
  const byUsed = Map.groupBy(affected, ({ used }) => used.id);
  const drawn = changes.slice(0, maxChangesDrawn).map(({ node }) => node);
  for (const { id } of drawn) {
    drawn.push(...(byUsed.get(id) ?? []).slice(0, maxUsersDrawn).map(({ user }) => user));
  }
  const edges = [...new Set([...affected, ...links.filter(({ depth }) => depth === 1)])];
  const scene = trimScene(
    uniqueBy([...drawn, ...changes.map(({ node }) => node)], ({ id }) => id),
    edges.map(({ user, used, use }) => edgeOf(user, used, use)),
    [...changes.map(({ row }) => row), ...rows],
    changes.length + affected.length,
  );
  return { ...scene, notes: goesOn() ? [msg`More depends on this change, over ${deepest} steps away.`] : [] };
}
