import { markerOf } from '../schemas/conflict-markers';

/** The texts of the index's stages. */
type Sides = Record<'base' | 'ours' | 'theirs', string>;

/** The indexes of a conflict's marker lines. `bar` opens the base, which only some conflict styles show. */
interface Markers {
  start: number;
  bar: number | undefined;
  divider: number;
  end: number;
}

/** Marks the start and the end of a file. Text that Git merges by lines never contains it. */
const edge = '\0';
const shortestLengthening = 5;
/** How many lines before and after a conflict are tried as its surroundings. */
const margins = [
  [1, 0],
  [0, 1],
  [1, 1],
  [2, 1],
  [1, 2],
  [2, 2],
] as const;

function linesOf(text: string): string[] {
  return [edge, ...text.replace(/\r?\n$/, '').split(/\r?\n/), edge];
}

/** Says whether these lines occur one after another in a text. */
type Search = (run: readonly string[]) => boolean;

function searcherOf(text: string): Search {
  const whole = `\n${(text === '' ? [edge, edge] : linesOf(text)).join('\n')}\n`;
  return (run) => run.length === 0 || whole.includes(`\n${run.join('\n')}\n`);
}

/** Yields every way in which the marker-like lines from `start` on could form one conflict. */
function* candidatesFrom(
  start: number,
  marks: readonly { index: number; sign: string; isCertain: boolean }[],
) {
  const [bars, dividers]: [number[], number[]] = [[], []];
  for (const { index, sign, isCertain } of marks) {
    if (index <= start) continue;
    if (sign === '<' && isCertain) return;
    if (sign === '|') bars.push(index);
    if (sign === '=') dividers.push(index);
    if (sign !== '>') continue;
    for (const divider of dividers) {
      for (const bar of [...bars.filter((one) => one < divider), undefined])
        yield { start, bar, divider, end: index };
    }
    if (isCertain) return;
  }
}

/**
 * Scores how well a candidate fits the stages, or returns `null` if it does not. Each part of a real conflict
 * occurs in its own stage, between the lines that come before and after the conflict.
 */
function scoreOf(
  lines: readonly string[],
  has: Record<keyof Sides, Search>,
  candidate: Markers,
): number | null {
  const { start, bar, divider, end } = candidate;
  const parts = [
    { search: has.ours, run: lines.slice(start + 1, bar ?? divider) },
    { search: has.theirs, run: lines.slice(divider + 1, end) },
  ];
  const hasBase = bar === undefined || has.base(lines.slice(bar + 1, divider));
  if (!hasBase || !parts.every(({ search, run }) => search(run))) return null;
  const framings = parts.map(({ search, run }) =>
    margins
      .map(([before, after]) => [
        ...lines.slice(Math.max(0, start - before), start),
        ...run,
        ...lines.slice(end + 1, end + 1 + after),
      ])
      .filter(search),
  );
  return framings.some(({ length }) => length === 0) ? null : framings.flat().length;
}

/** Finds the lines that Git wrote as markers, among others that only look like them. */
function findRealMarkers(lines: readonly string[], sides: Sides, size: number): Set<number | undefined> {
  const has = {
    base: searcherOf(sides.base),
    ours: searcherOf(sides.ours),
    theirs: searcherOf(sides.theirs),
  };
  const isContent = (run: readonly string[]) => Object.values(has).some((search) => search(run));
  const marks = lines.flatMap((line, index) => {
    const sign = markerOf(line, size);
    // Git labels every marker but the divider.
    return sign && (sign === '=') === (line.length === size)
      ? [{ index, sign, isCertain: !isContent([line]) }]
      : [];
  });
  const certain = new Set(marks.filter(({ isCertain }) => isCertain).map(({ index }) => index));
  // Skipping an opening marker that is plainly part of the file keeps a file full of examples fast.
  const mayOpen = (index: number) => {
    const [before = edge, , first = edge] = lines.slice(index - 1, index + 2);
    return certain.has(index) || has.ours([before, first]) || /[|=]/.test(markerOf(first, size) ?? '');
  };
  const candidates = marks
    .flatMap(({ index, sign }) => (sign === '<' && mayOpen(index) ? [...candidatesFrom(index, marks)] : []))
    .filter(({ start, end }) => !isContent(lines.slice(start, end + 1)))
    .flatMap((candidate) => {
      // A conflict that was edited by hand no longer fits its stages, and is known by its labels.
      const fit =
        scoreOf(lines, has, candidate) ??
        (certain.has(candidate.start) && certain.has(candidate.end) ? -1 : null);
      return fit === null ? [] : [{ ...candidate, fit }];
    });

  const chosen: Markers[] = [];
  for (const candidate of candidates.sort((one, other) => other.fit - one.fit)) {
    if (chosen.every(({ start, end }) => end < candidate.start || candidate.end < start))
      chosen.push(candidate);
  }
  return new Set(chosen.flatMap(({ start, bar, divider, end }) => [start, bar, divider, end]));
}

/**
 * Lengthens Git's conflict markers if the file's own lines look like markers, as a heading's `=======` does. The
 * text can then be split at its markers however it is edited afterwards.
 */
export function withDistinctMarkers(result: string, sides: Sides, markerSize: number) {
  const own = Object.values(sides).flatMap((text) => text.match(/^[<|=>].*/gm) ?? []);
  const isTaken = (size: number) => own.some((line) => markerOf(line, size));
  if (!isTaken(markerSize)) return { result, markerSize };
  let longer = markerSize + shortestLengthening;
  while (isTaken(longer)) longer++;

  const lines = linesOf(result);
  // A result that was saved half resolved has the longer markers already.
  const isDone = lines.some((line) => markerOf(line, longer) === '<');
  const real = isDone ? new Set() : findRealMarkers(lines, sides, markerSize);
  const lengthened = result
    .split('\n')
    .map((line, index) => (real.has(index + 1) ? line.charAt(0).repeat(longer - markerSize) + line : line));
  return { result: lengthened.join('\n'), markerSize: longer };
}
