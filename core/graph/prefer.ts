/** Returns the items that pass the test, or all of them if none does. */
export function prefer<Item>(items: readonly Item[], test: (item: Item) => boolean): readonly Item[] {
  return items.some(test) ? items.filter(test) : items;
}
