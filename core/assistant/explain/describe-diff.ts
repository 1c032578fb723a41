import type { ChangedSymbol, ReviewResult } from '../../schemas/graph';
import { type Message, msg } from '../../schemas/message';
import type { DiffFile, DiffResult, WithheldFile } from '../../schemas/reading';
import { section } from '../jobs/job';
import { describeFile, listWithQuotes, type Translate } from './describe-file';
import { describeChanges, describeRisks, describeUnchecked } from './describe-review';
import { codeList, heightOf, inlineCode, lineCounts, type Paragraph } from './markdown';
import { type ChangedSection, changedSectionsIn, importsSection } from './sections';

interface OutlinedFile {
  file: DiffFile;
  sections: ChangedSection[];
}

const limits = {
  changes: 10,
  fewestChanges: 4,
  quotedLines: 12,
  risks: 4,
  files: 8,
  filesBesideCode: 3,
  names: 3,
};
/** The lines that the summaries of changes and a few other files can take. */
const reservedLines = 10;

const withheldBecause: Record<WithheldFile['reason'], (names: string) => Message> = {
  secret: (names) => msg`Changed but not read, as they may hold secrets: ${names}`,
  denied: (names) => msg`Changed but not read, as gitmanager.yaml denies it: ${names}`,
  binary: (names) => msg`Changed but not read, as they are binary: ${names}`,
  ignored: (names) => msg`Changed but not read, as they are ignored now: ${names}`,
  too_large: (names) => msg`Changed but not read, as they are too large: ${names}`,
  unavailable: (names) => msg`Changed but not read, as Git does not have their content: ${names}`,
};

/** Returns the sections of a file that none of its listed symbols accounts for. */
function sectionsBeside(own: readonly ChangedSymbol[], file: DiffFile): ChangedSection[] {
  const isOneSided = ['added', 'untracked', 'deleted'].includes(file.status);
  if (own.length > 0 && (isOneSided || own.some(({ role }) => role))) return [];
  const named = new Set(own.flatMap(({ name, before }) => [importsSection, name, before?.name]));
  const isInSymbol = ({ number }: { number: number }) =>
    own.some(
      ({ change, startLine, endLine }) => change !== 'removed' && startLine <= number && number <= endLine,
    );
  return changedSectionsIn(file).filter(
    ({ name, added }) => !named.has(name) && !added.lines.some(isInSymbol),
  );
}

/**
 * Returns the files and sections that the graph's review does not describe. Files that it says nothing of come first,
 * and among those source files. Counting sections then puts code and documents before lock files and data.
 */
function findOthers(files: readonly DiffFile[], review: ReviewResult | null): OutlinedFile[] {
  const reasons = new Map(review?.uncovered.map(({ path, reason }) => [path, reason]));
  return files
    .filter(({ path }) => !review || reasons.has(path) || review.moreUncovered)
    .flatMap((file) => {
      const own =
        review?.symbols.filter(({ path, before }) => [path, before?.path].includes(file.path)) ?? [];
      const sections = sectionsBeside(own, file);
      const rank = own.length > 0 ? 2 : Number(reasons.get(file.path) !== 'outside_symbols');
      return own.length > 0 && sections.length === 0 ? [] : { file, sections, rank };
    })
    .sort((one, other) => one.rank - other.rank || other.sections.length - one.sections.length);
}

function hasSource(review: ReviewResult | null): boolean {
  return (
    !!review &&
    (review.totalSymbols > 0 || review.uncovered.some(({ reason }) => reason === 'outside_symbols'))
  );
}

/** Describes as many files as fit in `room` lines, and names the next few. */
function describeOthers(others: readonly OutlinedFile[], most: number, room: number, translate: Translate) {
  const count = Math.min(others.length, most, Math.floor(room / 3));
  const paragraphs: string[] = [];
  for (const [index, { file, sections }] of others.slice(0, count).entries()) {
    const share = Math.floor((room - heightOf(paragraphs)) / (count - index)) - 1;
    paragraphs.push(describeFile(file, sections, share, translate));
  }
  const rest = others.slice(count).map(({ file }) => file.path);
  return [...paragraphs, rest.length > 0 && translate(msg`Also changed: ${codeList(rest, limits.names)}`)];
}

function listUnchecked(
  { files, withheld, totalFiles }: DiffResult,
  review: ReviewResult | null,
  translate: Translate,
) {
  const cut = files.find(
    ({ hunks, additions, deletions }) =>
      hunks.reduce((lines, hunk) => lines + hunk.additions + hunk.deletions, 0) < additions + deletions,
  );
  const unread = totalFiles - files.length - withheld.length;
  return [
    ...(review ? describeUnchecked(review, translate) : []),
    ...Array.from(
      Map.groupBy(withheld, ({ reason }) => reason),
      ([reason, own]) =>
        translate(
          withheldBecause[reason](
            codeList(
              own.map(({ path }) => path),
              limits.names,
            ),
          ),
        ),
    ),
    unread > 0
      ? translate(msg`Files whose lines were not read: ${unread}. The diff shows them all.`)
      : cut && translate(msg`Reading stopped in ${inlineCode(cut.path)}, which has more changes.`),
    hasSource(review) && translate(msg`Types and behaviour: nothing was built or run.`),
  ];
}

/** Writes a short review in about `room` lines: what changed, then the risks, then what was not checked. */
export function describeDiff(
  diff: DiffResult,
  review: ReviewResult | null,
  room: number,
  translate: Translate,
): Paragraph[] {
  const { files, totalFiles, nextSkip } = diff;
  if (totalFiles === 0) return [translate(msg`No file changed.`)];
  const sum = (side: 'additions' | 'deletions') => files.reduce((lines, file) => lines + file[side], 0);
  const total = [
    translate(totalFiles === 1 ? msg`1 file changed` : msg`${totalFiles} files changed`),
    nextSkip === null && lineCounts(sum('additions'), sum('deletions')),
  ]
    .filter(Boolean)
    .join(' · ');
  const risks = review ? describeRisks(review, limits.risks, translate) : [];
  const ending = [
    section(
      translate(msg`Risks`),
      risks.length === 0 && hasSource(review) ? [translate(msg`The code graph sees no risk.`)] : risks,
    ),
    section(translate(msg`Not checked`), listUnchecked(diff, review, translate)),
  ];

  const left = room - heightOf([total, ...ending]);
  const most = Math.max(limits.fewestChanges, Math.min(limits.changes, left - reservedLines));
  const items = review ? describeChanges(review, files, most, translate) : [];
  const others = findOthers(files, review);
  if (items.length === 0)
    return [total, ...describeOthers(others, limits.files, left - 2, translate), ...ending];

  const forOthers = others.length > 0 ? 4 + 3 * Math.min(others.length, limits.filesBesideCode) : 0;
  const spare = Math.min(limits.quotedLines, left - 3 - items.length - forOthers);
  const changes = [`#### ${translate(msg`What changed`)}`, listWithQuotes(items, spare).join('\n')];
  const roomForOthers = Math.min(left - heightOf(changes), forOthers + limits.filesBesideCode) - 4;
  return [
    total,
    ...changes,
    others.length > 0 && `#### ${translate(msg`Other changes`)}`,
    ...describeOthers(others, limits.filesBesideCode, Math.max(0, roomForOthers), translate),
    ...ending,
  ];
}
