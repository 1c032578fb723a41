import { type Citation, parseCitation } from '../../schemas/citation';
import { headingOf } from '../../schemas/heading';
import type { DiffFile, DiffHunk } from '../../schemas/reading';

interface SectionLine {
  number: number;
  text: string;
  changed: boolean;
  /** The name of the function, class or section that contains the line. */
  section: string;
  declares: boolean;
}

/** The changed lines of one section, on one side of a diff. */
export interface SectionSide {
  lines: SectionLine[];
  /** One citation for each hunk, narrowed to these lines. */
  citations: Citation[];
}

/**
 * The part of a file's diff that lies in one function, class or document section. It is found from the diff's
 * text alone, without the code graph.
 */
export interface ChangedSection {
  /** `unnamedSection`, `importsSection`, or the name of a function, class or section. */
  name: string;
  removed: SectionSide;
  added: SectionSide;
  /** Some of the section's lines are the same on both sides. */
  survives: boolean;
}

export const unnamedSection = '';
export const importsSection = '\0imports';

const commentLookahead = 30;
const importLine =
  /^(?:import\b|from \S+ import\b|#include\b|using [\w.]+;|use \S+::|(?:const|let|var) .*\brequire\()/;

/**
 * Extracts the name from a heading, such as `load` from `private async load(id: string)`. A test, a document
 * section or a style rule keeps its full title.
 */
export function nameIn(heading: string): string {
  if (importLine.test(heading)) return importsSection;
  const title = /^#+ (.*)|^(\w+(?:\.\w+)*)\((['"`])(.*?)\3/.exec(heading);
  if (title) return title[1] ?? `${title[2]}: ${title[4]}`;
  const bare = heading.replace(/^func \(.*?\)|\bpub\(\w+\)|<.*?>+/g, '');
  const [words = ''] = bare.split(/[(=]|(?<!:):(?![:a-z])|\s(?:extends|implements|<)/);
  const name = /^[.#&]\S*\s|,/.test(words) ? words : words.trim().split(/\s+/).at(-1);
  return name?.replace(/^["'*]|["']$/g, '').trim() || heading;
}

function readSide(path: string, hunk: DiffHunk, sign: '-' | '+'): SectionLine[] {
  const [header = '', ...rows] = hunk.text.split(/\r?\n/);
  const first = Number(new RegExp(`\\${sign}(\\d+)`).exec(header)?.[1]);
  const own = rows.filter((row) => row.startsWith(' ') || row.startsWith(sign));
  const texts = own.map((row) => row.slice(1));
  // The hunk's heading names a declaration above the hunk. It applies until an unindented line ends that
  // declaration.
  let isInsideHeading = !rows.some((row) => row.slice(1).replace(/\{$/, '').trim() === hunk.heading);
  return texts.map((text, index) => {
    const closes = /^\s*(?:[)\]}{]|end\b)/.test(text);
    // A comment belongs to the code after it, so `headingOf` is also given the following lines.
    const length = closes ? 1 : Math.min(commentLookahead, texts.length - index);
    const found = headingOf(
      path,
      texts,
      Array.from({ length }, (_, ahead) => index + ahead + 1),
    );
    const isProse = hunk.heading.startsWith('#');
    if (!isProse && /^[^\s)\]}{]/.test(text)) isInsideHeading = false;
    const heading = found || (isInsideHeading ? hunk.heading : '');
    const section = importLine.test(text) ? importsSection : nameIn(heading);
    const declares = found !== '' && section !== importsSection && text.trim().startsWith(found);
    if (!isProse && /^[\]}]/.test(text)) isInsideHeading = false;
    return { number: first + index, text, changed: own[index]?.[0] === sign, section, declares };
  });
}

/**
 * Makes a renamed function one section. It is recognized by unchanged lines that are under the old name on
 * one side and the new name on the other.
 */
function followRenames(before: SectionLine[], after: SectionLine[]): void {
  const kept = after.filter(({ changed }) => !changed);
  const gone = new Set(
    before.filter(({ changed, declares }) => changed && declares).map(({ section }) => section),
  );
  const renames = new Map<string, string>();
  for (const [index, { section, text }] of before.filter(({ changed }) => !changed).entries()) {
    if (gone.has(section) && /\w/.test(text) && !renames.has(section))
      renames.set(section, kept[index]?.section ?? section);
  }
  for (const line of before) line.section = renames.get(line.section) ?? line.section;
}

function narrowed(link: string | null, lines: readonly SectionLine[]): Citation[] {
  const whole = parseCitation(link ?? '');
  if (!whole) return [];
  const startLine = Math.max(whole.startLine, lines[0]?.number ?? 0);
  const endLine = Math.min(whole.endLine, lines.at(-1)?.number ?? 0);
  if (startLine === whole.startLine && endLine === whole.endLine) return [whole];
  return startLine <= endLine ? [{ ...whole, startLine, endLine, anchor: undefined }] : [];
}

/** Returns the changed lines on one side of a file's diff that lie in these ranges. Blank lines are left out. */
export function changedLinesIn(
  file: DiffFile | undefined,
  sign: '-' | '+',
  ranges: readonly (readonly [number, number])[],
): SectionSide {
  const side: SectionSide = { lines: [], citations: [] };
  for (const hunk of file?.hunks ?? []) {
    const link = sign === '+' ? hunk.citation : hunk.oldCitation;
    const { startLine = 0, endLine = 0 } = parseCitation(link ?? '') ?? {};
    if (!ranges.some(([first, last]) => first <= endLine && startLine <= last)) continue;
    const own = readSide(file?.path ?? '', hunk, sign).filter(
      ({ number, changed, text }) =>
        changed && text.trim() !== '' && ranges.some(([first, last]) => first <= number && number <= last),
    );
    side.lines.push(...own);
    side.citations.push(...narrowed(link, own));
  }
  return side;
}

/** Groups a file's changed lines by the section that contains them. Blank lines are left out. */
export function changedSectionsIn({ path, hunks }: DiffFile): ChangedSection[] {
  const sections = new Map<string, ChangedSection>();
  const surviving = new Set<string>();
  for (const hunk of hunks) {
    const before = readSide(path, hunk, '-');
    const after = readSide(path, hunk, '+');
    followRenames(before, after);
    for (const { section, changed, text } of [...before, ...after]) {
      if (!changed && /\w/.test(text)) surviving.add(section);
    }
    for (const [side, lines, link] of [
      ['added', after, hunk.citation],
      ['removed', before, hunk.oldCitation],
    ] as const) {
      const changed = lines.filter((line) => line.changed && line.text.trim() !== '');
      for (const [name, own] of Map.groupBy(changed, ({ section }) => section)) {
        const empty = (): SectionSide => ({ lines: [], citations: [] });
        const section = sections.get(name) ?? { name, added: empty(), removed: empty(), survives: false };
        section[side].lines.push(...own);
        section[side].citations.push(...narrowed(link, own));
        sections.set(name, section);
      }
    }
  }
  return [...sections.values()].map((section) => ({ ...section, survives: surviving.has(section.name) }));
}
