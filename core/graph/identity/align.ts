import { diffArrays } from 'diff';

/** A run of items that differs between two lists: `old` was replaced by `now`. */
interface Difference<Item> {
  old: Item[];
  now: Item[];
}

/** Beyond this many differences, everything between the first and the last counts as replaced. */
const mostDifferences = 1500;

/** Lists the runs in which two lists differ. Items are equal if their keys are. */
export function findDifferences<Item>(
  old: readonly Item[],
  now: readonly Item[],
  oldKeyOf: (item: Item) => string,
  newKeyOf = oldKeyOf,
): Difference<Item>[] {
  const [before, after] = [old.map(oldKeyOf), now.map(newKeyOf)];
  let [start, fromEnd] = [0, 0];
  const shorter = Math.min(before.length, after.length);
  while (start < shorter && before[start] === after[start]) start++;
  while (start + fromEnd < shorter && before.at(-1 - fromEnd) === after.at(-1 - fromEnd)) fromEnd++;
  const middle = <Any>(list: readonly Any[]) => list.slice(start, list.length - fromEnd);
  const parts = diffArrays(middle(before), middle(after), { maxEditLength: mostDifferences });
  if (!parts) return [{ old: middle(old), now: middle(now) }];

  const differences: Difference<Item>[] = [];
  let [oldAt, newAt] = [start, start];
  let open: Difference<Item> | undefined;
  for (const { added, removed, count } of parts) {
    if (!added && !removed) open = undefined;
    else if (!open) {
      open = { old: [], now: [] };
      differences.push(open);
    }
    if (open && removed) open.old = open.old.concat(old.slice(oldAt, oldAt + count));
    if (open && added) open.now = open.now.concat(now.slice(newAt, newAt + count));
    if (!added) oldAt += count;
    if (!removed) newAt += count;
  }
  return differences;
}
