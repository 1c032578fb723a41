/** Returns the starts and all that `next` leads to from them, the nearest first. */
export function reachable<Item>(starts: Iterable<Item>, next: (item: Item) => Iterable<Item>): Set<Item> {
  const reached = new Set(starts);
  for (const item of reached) for (const further of next(item)) reached.add(further);
  return reached;
}
