import { parentFolder } from '../../core/schemas/paths';
import {
  type FileGroup,
  type FileSize,
  type Fold,
  fileGroups,
  type ListedSymbol,
  type PlannedFile,
} from '../../core/schemas/reading-plan';
import type { DiffEntry } from '../diff/entry';

/** A file of a review, in its place. */
export interface ReviewEntry extends DiffEntry {
  group: FileGroup;
  size: FileSize | undefined;
  symbols: readonly ListedSymbol[];
}

/** Orders files by what their names say, with each folder's together. */
export function arrangeByName(entries: readonly DiffEntry[], sizes: readonly FileSize[]): ReviewEntry[] {
  const byPath = new Map(sizes.map((size) => [size.path, size]));
  const all = entries.map((entry): ReviewEntry => {
    const size = byPath.get(entry.file.path);
    return { ...entry, size, group: size?.group ?? 'code', symbols: [] };
  });
  return fileGroups.flatMap((group) => {
    const own = all.filter((entry) => entry.group === group);
    return [...Map.groupBy(own, ({ file }) => parentFolder(file.path)).values()].flat();
  });
}

interface Refinement {
  planned: readonly PlannedFile[];
  /** The first so many files keep their places and all their lines. */
  keptFiles: number;
  showsAll: boolean;
}

/** Applies the graph's order, symbols and folds. */
export function refine(
  entries: readonly ReviewEntry[],
  { planned, keptFiles, showsAll }: Refinement,
): ReviewEntry[] {
  const places = new Map(planned.map(({ path }, place) => [path, place]));
  const placeOf = ({ file }: ReviewEntry) => places.get(file.path) ?? -1;
  const [kept, rest] = [entries.slice(0, keptFiles), entries.slice(keptFiles)];
  const folding = new Set(rest.map(({ file }) => file.path));
  // The edits in a move are shown where it arrives, so its old end may fold only if the new one does.
  const isSafe = (fold: Fold) => fold.kind !== 'movedTo' || fold.edited === 0 || folding.has(fold.other.path);
  return [
    ...kept.map((entry) => ({ ...entry, symbols: planned[placeOf(entry)]?.symbols ?? [] })),
    ...rest
      .map((entry) => ({ entry, place: placeOf(entry) }))
      .sort((one, other) => one.place - other.place)
      .map(({ entry, place }) => {
        const plan = planned[place];
        if (!plan) return entry;
        const folds = showsAll ? [] : plan.folds.every(isSafe) ? plan.folds : plan.folds.filter(isSafe);
        return { ...entry, group: plan.group, symbols: plan.symbols, ...(folds.length > 0 && { folds }) };
      }),
  ];
}

/** Whether the files that were kept as they were would be in another order, or have folds, if they were not. */
export function isHeldBack(
  entries: readonly ReviewEntry[],
  { planned, keptFiles }: Omit<Refinement, 'showsAll'>,
) {
  return entries
    .slice(0, keptFiles)
    .some(({ file }, place) => planned[place]?.path !== file.path || planned[place].folds.length > 0);
}
