import type { SideName } from '../schemas/conflict';
import { type ImportLine, importReader } from './import-lines';

type Versions<Item> = Record<'base' | SideName, Item[]>;

/**
 * Keeps what either side added, and drops what either removed. Each side's order is kept, and `orderOf` decides between
 * additions at the same place. Gives `undefined` if the sides disagree on the order, or replaced one item differently.
 */
function mergeLists({ base, ours, theirs }: Versions<string>, orderOf: (item: string) => string) {
  const isKept = (item: string) => !base.includes(item) || (ours.includes(item) && theirs.includes(item));
  const addsOwn = (side: string[], other: string[]) =>
    side.some((item) => !base.includes(item) && !other.includes(item));
  const isReplaced = base.some((item) => !ours.includes(item) && !theirs.includes(item));
  if (isReplaced && (addsOwn(ours, theirs) || addsOwn(theirs, ours))) return undefined;
  const [one, other] = [ours.filter(isKept), theirs.filter(isKept)];
  const merged: string[] = [];
  while (one[0] !== undefined && other[0] !== undefined) {
    const [mine, yours] = [one[0], other[0]];
    const [isMineShared, isYoursShared] = [other.includes(mine), one.includes(yours)];
    if (isMineShared && isYoursShared && mine !== yours) return undefined;
    const isMineFirst = isYoursShared || (!isMineShared && orderOf(mine) <= orderOf(yours));
    merged.push(isMineFirst ? mine : yours);
    if (isMineFirst) one.shift();
    if (!isMineFirst || mine === yours) other.shift();
  }
  return [...merged, ...one, ...other];
}

/** Reads lines as imports, by the place that they import from. Gives `undefined` if any is something else. */
function readAll(lines: string[], read: (line: string) => ImportLine | undefined) {
  const found = new Map<string, ImportLine>();
  let blanks = 0;
  for (const line of lines) {
    const one = line === '' ? { head: '', tail: '', names: [], bound: [], order: '' } : read(line);
    const key = line === '' ? `${blanks++}` : `${one?.head}\n${one?.tail}`;
    if (!one || found.has(key)) return undefined;
    found.set(key, one);
  }
  return found;
}

/**
 * Merges a conflict that holds only imports. It declines if the result would bind a name twice, or lose one that the rest
 * of the file still mentions.
 */
export function mergeImports(
  path: string,
  sides: Versions<string>,
  { before, after }: Record<'before' | 'after', string[]>,
): string[] | undefined {
  const read = importReader(path, before);
  const [base, ours, theirs] = [sides.base, sides.ours, sides.theirs].map((lines) => readAll(lines, read));
  // An attribute or a lint comment belongs to the line below it, which might now be another.
  const isAnnotated = /^\s*(?:#\[|@(?!testable)|\/\/\s*(?:@ts-|\w+-(?:ignore|disable-next)))/.test(
    before.at(-1) ?? '',
  );
  if (!base || !ours || !theirs || isAnnotated) return undefined;
  if (![...sides.ours, ...sides.theirs].some(Boolean)) return undefined;
  const keys = mergeLists(
    { base: [...base.keys()], ours: [...ours.keys()], theirs: [...theirs.keys()] },
    (key) => (ours.get(key) ?? theirs.get(key))?.order ?? '',
  );
  const isEdited = (key: string) =>
    [ours, theirs].some((side) => side.has(key) && `${side.get(key)?.names}` !== `${base.get(key)?.names}`);
  // One side edited a line that the other removed.
  if (!keys || [...base.keys()].some((key) => !keys.includes(key) && isEdited(key))) return undefined;

  const lines: string[] = [];
  for (const key of keys) {
    const [was, mine, yours] = [base, ours, theirs].map((side) => side.get(key));
    const names =
      mine && yours
        ? mergeLists({ base: was?.names ?? [], ours: mine.names, theirs: yours.names }, (name) =>
            name.replace(/^type /, '').toLowerCase(),
          )
        : (mine ?? yours)?.names;
    const { head = '', tail = '', names: own = [] } = mine ?? yours ?? {};
    if (!names || (names.length === 0 && own.length > 0)) return undefined;
    lines.push(head + names.join(', ') + tail);
  }

  const boundIn = (some: string[], reader = read) => some.flatMap((line) => reader(line)?.bound ?? []);
  const [rest, bound] = [[...before, ...after], boundIn(lines)];
  const elsewhere = new Set([...boundIn(rest), ...boundIn(rest, importReader(path))]);
  if (new Set(bound).size < bound.length || bound.some((name) => elsewhere.has(name))) return undefined;
  const lost = boundIn([...sides.ours, ...sides.theirs]).filter(
    (name) => !bound.includes(name) && !elsewhere.has(name),
  );
  const words = new Set(lost.length > 0 ? rest.join('\n').match(/[\w$]+/g) : []);
  const wasKnown = boundIn(sides.base);
  return lost.some((name) => words.has(name) || !wasKnown.includes(name)) ? undefined : lines;
}
