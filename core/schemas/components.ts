/**
 * Finds the groups of nodes that all lead to each other, each group before those that it leads to. It is Kosaraju's
 * algorithm without recursion, because chains can be long.
 */
export function stronglyConnectedComponents<Node>(edges: ReadonlyMap<Node, readonly Node[]>): Set<Node>[] {
  const finished: Node[] = [];
  const unvisited = new Map(Array.from(edges, ([node, targets]) => [node, targets.values()]));
  const entered = new Set<Node>();
  for (const root of edges.keys()) {
    const stack = entered.has(root) ? [] : [root];
    for (let node = stack.at(-1); node !== undefined; node = stack.at(-1)) {
      entered.add(node);
      const next = unvisited.get(node)?.next().value;
      if (next === undefined) finished.push(...stack.splice(-1));
      else if (!entered.has(next)) stack.push(next);
    }
  }
  const pairs = [...edges].flatMap(([source, targets]) => targets.map((target) => ({ source, target })));
  const sources = Map.groupBy(pairs, ({ target }) => target);
  return finished.reverse().flatMap((root) => {
    const component = new Set(entered.delete(root) ? [root] : []);
    for (const member of component) {
      for (const { source } of sources.get(member) ?? []) if (entered.delete(source)) component.add(source);
    }
    return component.size > 0 ? component : [];
  });
}
