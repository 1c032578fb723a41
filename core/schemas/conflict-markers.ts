/** One conflict in a file. Lines count from 1, and `start` and `end` are its outer markers. */
export interface MarkedConflict {
  start: number;
  end: number;
  ours: string[];
  /** Only with `merge.conflictStyle` set to `diff3` or `zdiff3`. */
  base: string[] | null;
  theirs: string[];
}

export const defaultMarkerSize = 7;

/** Returns the character that a line repeats, if the line has the form of a conflict marker. */
export function markerOf(line: string, size: number): string | undefined {
  const sign = line.charAt(0);
  const isMarker = line.startsWith(sign.repeat(size)) && /^(?: |\r?$)/.test(line.slice(size, size + 2));
  return isMarker && /[<|=>]/.test(sign) ? sign : undefined;
}

export function findConflicts(lines: readonly string[], size = defaultMarkerSize): MarkedConflict[] {
  const conflicts: MarkedConflict[] = [];
  let open: MarkedConflict | undefined;
  let section: string[] = [];
  for (const [index, line] of lines.entries()) {
    const marker = markerOf(line, size);
    if (marker === '<') {
      open = { start: index + 1, end: 0, ours: [], base: null, theirs: [] };
      section = open.ours;
    } else if (open && marker === '|' && section === open.ours) {
      open.base = [];
      section = open.base;
    } else if (open && marker === '=' && section !== open.theirs) {
      section = open.theirs;
    } else if (open && marker === '>' && section === open.theirs) {
      conflicts.push({ ...open, end: index + 1 });
      open = undefined;
    } else if (open) {
      section.push(line);
    }
  }
  return conflicts;
}

/** Whether any marker remains, even half of a pair. A lone row of `=` is not one: headings are underlined so. */
export function hasMarkers(lines: readonly string[], size = defaultMarkerSize): boolean {
  return lines.some((line) => /[<>]/.test(markerOf(line, size) ?? ''));
}
