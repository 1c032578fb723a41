import { dialectOf, isManifest } from '../parse/file-type';
import { type SourceFile, type TermKind, termsOf } from '../resolve/sources';
import { type ListedFile, type Page, placeBits } from './chunk';

/**
 * What is known of a page's files without reading any. Its numbers are small integers in plain arrays: those take
 * four bytes each too, and unlike typed arrays they lie in memory that is compacted and given back.
 */
export interface PageIndex {
  /** By place. */
  symbolCounts: number[];
  skippedPlaces: number[];
  /** The files whose content could not be had, and so is not in the store. */
  unreadable: string[];
  manifests: string[];
  languages: string[];
  sourceFiles: number;
  testFiles: number;
  /** Sorted. Each number is the hash of a term, followed by the place of a file that has it. */
  terms: Partial<Record<TermKind, number[]>>;
}

/** A page of another state, whose index is taken over for the files that are the same. */
export type Base = { page: Page; index: PageIndex } | undefined;

const placeMask = 2 ** placeBits - 1;

/** FNV-1a, in 31 bits, with those of a place left empty. */
export function hashOfTerm(text: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return ((hash ^ (hash >>> 23)) << (placeBits + 1)) >> 1;
}

/** For each file, where the base has it, if it does. */
function placesInBase(files: readonly ListedFile[], base: Base): (number | undefined)[] {
  const earlier = base?.index.unreadable.length === 0 ? base.page.files() : [];
  const places = new Map(earlier.map(([path], place) => [path, place]));
  return files.map(([path, hash]) => {
    const place = places.get(path);
    return place !== undefined && earlier[place]?.[1] === hash ? place : undefined;
  });
}

/** Those that `indexPage` will open. */
export function filesToOpen(page: Page, base: Base): ListedFile[] {
  const files = page.files();
  const inBase = placesInBase(files, base);
  return files.filter((_, place) => inBase[place] === undefined);
}

function indexTerms(opened: readonly (SourceFile | undefined)[], moved: readonly number[], base: Base) {
  const terms: PageIndex['terms'] = {};
  for (const kind of Object.keys(termsOf) as TermKind[]) {
    const entries: number[] = [];
    for (const entry of base?.index.terms[kind] ?? []) {
      const place = moved[entry & placeMask];
      if (place !== undefined) entries.push((entry & ~placeMask) | place);
    }
    for (const [place, file] of opened.entries())
      for (const text of file ? termsOf[kind](file) : []) entries.push(hashOfTerm(text) | place);
    if (entries.length > 0) terms[kind] = entries.toSorted((a, b) => a - b);
  }
  return terms;
}

/** `open` gives nothing for a file that is not source code. */
export function indexPage(
  page: Page,
  open: (path: string, hash: string) => SourceFile | undefined,
  base?: Base,
): PageIndex {
  const files = page.files();
  const inBase = placesInBase(files, base);
  const opened = files.map((file, place) => (inBase[place] === undefined ? open(...file) : undefined));
  const moved: number[] = [];
  for (const [place, earlier] of inBase.entries()) if (earlier !== undefined) moved[earlier] = place;
  const paths = files.map(([path]) => path);
  const languages = paths.map((path) => dialectOf(path)?.language);
  return {
    symbolCounts: opened.map(
      (file, place) => file?.parsed.summary.symbolCount ?? base?.index.symbolCounts[inBase[place] ?? -1] ?? 0,
    ),
    skippedPlaces: [
      ...(base?.index.skippedPlaces.flatMap((earlier) => moved[earlier] ?? []) ?? []),
      ...opened.flatMap((file, place) => (file?.parsed.summary.skipped ? place : [])),
    ],
    unreadable: opened.flatMap((file) => (file?.parsed.summary.skipped === 'unreadable' ? file.path : [])),
    manifests: paths.filter(isManifest),
    languages: [...new Set(languages.flatMap((language) => language?.name ?? []))],
    sourceFiles: languages.filter(Boolean).length,
    testFiles: paths.filter((path, place) => languages[place]?.isTest(path)).length,
    terms: indexTerms(opened, moved, base),
  };
}
