import { streamPatches } from '../../git/commands/patches';
import { withBothSides } from '../../git/merging/remerge';
import type { Repository } from '../../git/repository';
import type { DiffSection, LineRun } from '../../schemas/diff';
import { type DiffMatch, type DiffMatches, type DiffSearch, patternOf } from '../../schemas/diff-search';
import type { ChangedFile } from '../../schemas/git';
import { imageTypeOf } from '../../schemas/image';
import { decode, isPlainUtf8, linesOf } from '../decode';
import { readFileBytes } from '../file-bytes';
import { readFileDiff, wholeFile } from './file-diff';
import { decodeHunks } from './line-runs';
import { readOutline } from './outline';
import { describeSpecialFile } from './special-files';

const mostMatches = 10_000;

/** A file's lines as its diff has them, or `null` if it is too large. */
type SearchedFile = [file: ChangedFile, runs: LineRun[] | null];

function* matchesIn(runs: readonly LineRun[], pattern: RegExp): Generator<DiffMatch> {
  for (const { kind, oldStart, newStart, lines } of runs) {
    const isOld = kind === 'removed';
    for (const [offset, text] of lines.entries())
      for (const { index } of text.matchAll(pattern))
        yield { line: (isOld ? oldStart : newStart) + offset, isOld, column: index };
  }
}

async function* readSection(
  repository: Repository,
  { comparison, files }: DiffSection,
  search: DiffSearch,
  signal?: AbortSignal,
): AsyncGenerator<SearchedFile> {
  const { ignoreWhitespace } = search;
  const pattern = patternOf(search);
  const isWanted = (bytes: Buffer) =>
    !isPlainUtf8(bytes) || bytes.includes('\nBinary files ') || bytes.toString().search(pattern) >= 0;
  // These may be in UTF-16, or need an encoding that the person chose, so they are read as the window reads them.
  const unusual = new Set<ChangedFile>();
  const options = { ...wholeFile, ignoreWhitespace, isWanted, signal };
  for await (const { file, patch } of streamPatches(repository, comparison, files, options)) {
    const { runs, encodings } = decodeHunks(patch.hunks);
    if (patch.binary || file.status === 'typechange' || encodings.before?.unsure || encodings.after?.unsure)
      unusual.add(file);
    else if (!describeSpecialFile(file, runs)) yield [file, runs];
  }
  for (const file of files.filter(({ status }) => status === 'untracked')) {
    const read = await readFileBytes(
      repository,
      { path: file.path },
      { maxBytes: wholeFile.fileBytes, signal },
    );
    signal?.throwIfAborted();
    const text = read.kind === 'bytes' && !read.isLink ? decode(read.bytes)?.text : undefined;
    if (read.kind === 'too_large' && !imageTypeOf(file.path)) yield [file, null];
    else if (text) yield [file, [{ kind: 'added', oldStart: 1, newStart: 1, lines: linesOf(text) }]];
  }
  for (const file of unusual.values().filter(({ path }) => !imageTypeOf(path) || path.endsWith('.svg'))) {
    const diff = await readFileDiff(
      repository,
      { comparison, file, ignoreWhitespace, anyway: false },
      signal,
    );
    if (diff.kind === 'text' || diff.kind === 'held') yield [file, diff.kind === 'text' ? diff.runs : null];
  }
}

async function searchSections(
  repository: Repository,
  sections: readonly DiffSection[],
  search: DiffSearch,
  signal?: AbortSignal,
): Promise<DiffMatches> {
  const found: DiffMatches = { files: [], isCut: false, notSearched: [] };
  let room = mostMatches;
  for (const section of sections) {
    for await (const [{ path }, runs] of readSection(repository, section, search, signal)) {
      if (!runs) found.notSearched.push(path);
      const matches = matchesIn(runs ?? [], patternOf(search))
        .take(room)
        .toArray();
      if (matches.length > 0) found.files.push({ section: section.name, path, matches });
      room -= matches.length;
      if (room === 0) return { ...found, isCut: true };
    }
  }
  return found;
}

/** Finds a text in every line of a diff's files, whether changed or not. */
export async function searchDiff(
  repository: Repository,
  search: DiffSearch,
  signal?: AbortSignal,
): Promise<DiffMatches> {
  const { sections } = await readOutline(repository, search.subject, {
    everyFile: true,
    ...(signal && { signal }),
  });
  const read = (whole: Repository) => searchSections(whole, sections, search, signal);
  return sections[0] ? withBothSides(repository, sections[0].comparison, read, signal) : read(repository);
}
