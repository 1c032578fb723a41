import { type Citation, parseCitation } from '../../schemas/citation';
import { headingOf } from '../../schemas/heading';
import type { DiffFile, DiffHunk } from '../../schemas/reading';

interface Line {
  number: number;
  text: string;
  changed: boolean;
  /** The name of the function, class or section around it. */
  place: string;
  declares: boolean;
}

/** One place's changed lines, on one side of a diff. */
export interface Side {
  lines: Line[];
  /** One for each hunk, narrowed to these lines. */
  citations: Citation[];
}

export interface Place {
  /** `unnamed`, `imports`, or the name of a function, class or section. */
  name: string;
  removed: Side;
  added: Side;
  /** Some of its lines are the same on both sides. */
  survives: boolean;
}

export const unnamed = '';
export const imports = '\0imports';

const commentLookahead = 30;
const importLine =
  /^(?:import\b|from \S+ import\b|#include\b|using [\w.]+;|use \S+::|(?:const|let|var) .*\brequire\()/;

/** `private async load(id: string)` is called `load`. A test, a section or a style rule keeps its words. */
export function nameIn(heading: string): string {
  if (importLine.test(heading)) return imports;
  const title = /^#+ (.*)|^(\w+(?:\.\w+)*)\((['"`])(.*?)\3/.exec(heading);
  if (title) return title[1] ?? `${title[2]}: ${title[4]}`;
  const bare = heading.replace(/^func \(.*?\)|\bpub\(\w+\)|<.*?>+/g, '');
  const [words = ''] = bare.split(/[(=]|(?<!:):(?![:a-z])|\s(?:extends|implements|<)/);
  const name = /^[.#&]\S*\s|,/.test(words) ? words : words.trim().split(/\s+/).at(-1);
  return name?.replace(/^["'*]|["']$/g, '').trim() || heading;
}

function readSide(path: string, hunk: DiffHunk, sign: '-' | '+'): Line[] {
  const [header = '', ...rows] = hunk.text.split(/\r?\n/);
  const first = Number(new RegExp(`\\${sign}(\\d+)`).exec(header)?.[1]);
  const own = rows.filter((row) => row.startsWith(' ') || row.startsWith(sign));
  const texts = own.map((row) => row.slice(1));
  // The hunk's heading stands in for a declaration above it, until a line at the margin ends that.
  let isInsideHeading = !rows.some((row) => row.slice(1).replace(/\{$/, '').trim() === hunk.heading);
  return texts.map((text, index) => {
    const closes = /^\s*(?:[)\]}{]|end\b)/.test(text);
    // A comment belongs to what follows it, which `headingOf` finds among the lines that it is given.
    const length = closes ? 1 : Math.min(commentLookahead, texts.length - index);
    const found = headingOf(
      path,
      texts,
      Array.from({ length }, (_, ahead) => index + ahead + 1),
    );
    const isProse = hunk.heading.startsWith('#');
    if (!isProse && /^[^\s)\]}{]/.test(text)) isInsideHeading = false;
    const heading = found || (isInsideHeading ? hunk.heading : '');
    const place = importLine.test(text) ? imports : nameIn(heading);
    const declares = found !== '' && place !== imports && text.trim().startsWith(found);
    if (!isProse && /^[\]}]/.test(text)) isInsideHeading = false;
    return { number: first + index, text, changed: own[index]?.[0] === sign, place, declares };
  });
}

/** A renamed function is one place: its unchanged body stands under the old name, and then under the new. */
function followRenames(before: Line[], after: Line[]): void {
  const kept = after.filter(({ changed }) => !changed);
  const gone = new Set(
    before.filter(({ changed, declares }) => changed && declares).map(({ place }) => place),
  );
  const renames = new Map<string, string>();
  for (const [index, { place, text }] of before.filter(({ changed }) => !changed).entries()) {
    if (gone.has(place) && /\w/.test(text) && !renames.has(place))
      renames.set(place, kept[index]?.place ?? place);
  }
  for (const line of before) line.place = renames.get(line.place) ?? line.place;
}

function narrowed(link: string | null, lines: readonly Line[]): Citation[] {
  const whole = parseCitation(link ?? '');
  if (!whole) return [];
  const startLine = Math.max(whole.startLine, lines[0]?.number ?? 0);
  const endLine = Math.min(whole.endLine, lines.at(-1)?.number ?? 0);
  if (startLine === whole.startLine && endLine === whole.endLine) return [whole];
  return startLine <= endLine ? [{ ...whole, startLine, endLine, anchor: undefined }] : [];
}

/** A file's changes, gathered by the function that each is in. Blank lines belong to none. */
export function placesIn({ path, hunks }: DiffFile): Place[] {
  const places = new Map<string, Place>();
  const surviving = new Set<string>();
  for (const hunk of hunks) {
    const before = readSide(path, hunk, '-');
    const after = readSide(path, hunk, '+');
    followRenames(before, after);
    for (const { place, changed, text } of [...before, ...after]) {
      if (!changed && /\w/.test(text)) surviving.add(place);
    }
    for (const [side, lines, link] of [
      ['added', after, hunk.citation],
      ['removed', before, hunk.oldCitation],
    ] as const) {
      const changed = lines.filter((line) => line.changed && line.text.trim() !== '');
      for (const [name, own] of Map.groupBy(changed, ({ place }) => place)) {
        const empty = (): Side => ({ lines: [], citations: [] });
        const place = places.get(name) ?? { name, added: empty(), removed: empty(), survives: false };
        place[side].lines.push(...own);
        place[side].citations.push(...narrowed(link, own));
        places.set(name, place);
      }
    }
  }
  return [...places.values()].map((place) => ({ ...place, survives: surviving.has(place.name) }));
}
