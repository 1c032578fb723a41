import { parseCitation } from '../../schemas/citation';
import type { ReviewResult } from '../../schemas/graph';
import type { CommitResult, DiffHunk, DiffResult } from '../../schemas/reading';
import { cutAt } from '../../schemas/text';
import { type ChangesSubject, diffArguments, overlaps } from '../subject';
import { shortenDiff, shortenLists } from './budget';
import type { Briefing, Reading } from './context-builder';
import { keepDefinition, keepUses } from './symbols';

const most = { definitions: 6, uses: 6, pages: 6, messageCharacters: 1500 };

/** A diff's first pages as one. */
export async function readDiff(briefing: Briefing, args: object): Promise<Reading<DiffResult>> {
  const reading = await briefing.need<DiffResult>('get_diff', args);
  const diff = reading.result;
  for (let pages = 1; diff.nextSkip !== null && pages < most.pages; pages++) {
    const { result: page } = await briefing.need<DiffResult>('get_diff', { ...args, skip: diff.nextSkip });
    const last = diff.files.at(-1);
    if (last && last.path === page.files[0]?.path) last.hunks.push(...(page.files.shift()?.hunks ?? []));
    diff.files.push(...page.files);
    diff.withheld.push(...page.withheld);
    diff.nextSkip = page.nextSkip;
  }
  return reading;
}

/** A diff with only some of its hunks, or `null` if it has none of them. */
export function withHunks(reading: Reading<DiffResult>, isWanted: (hunk: DiffHunk) => boolean) {
  const files = reading.result.files
    .map((file) => ({ ...file, hunks: file.hunks.filter(isWanted) }))
    .filter(({ hunks }) => hunks.length > 0);
  return files.length > 0 ? { ...reading, result: { ...reading.result, files } } : null;
}

/** Keeps the hunks in which lines are selected, and those lines by themselves. */
export async function keepSelectedChanges(briefing: Briefing, subject: ChangesSubject, share: number) {
  const { path, lines, oldLines } = subject;
  const selected = withHunks(
    await readDiff(briefing, { ...diffArguments(subject), path }),
    ({ citation, oldCitation }) =>
      overlaps(parseCitation(citation ?? ''), lines) || overlaps(parseCitation(oldCitation ?? ''), oldLines),
  );
  const { citation, oldCitation } = selected?.result.files[0]?.hunks[0] ?? {};
  for (const [link, range] of [
    [citation, lines],
    [oldCitation, oldLines],
  ] as const) {
    if (range) await briefing.keepLines(await briefing.linesOf(link, range), share / 3);
  }
  briefing.keep(selected, { share, shorten: shortenDiff() });
}

export function keepCommit(briefing: Briefing, commit: Reading<CommitResult> | null, share: number): void {
  briefing.keep(commit, {
    share,
    shorten: (result, roomAfter) =>
      shortenLists({ ...result, message: cutAt(result.message, most.messageCharacters) }, roomAfter),
  });
}

/** Keeps the graph's review of some changes, their diff, then the changed symbols whole, their callers and tests. */
export async function keepChanges(briefing: Briefing, subject: ChangesSubject, share: number) {
  const args = diffArguments(subject);
  if (subject.kind === 'commit') keepCommit(briefing, await briefing.glance('get_commit', args), share / 6);
  const diff = await readDiff(briefing, args);
  const review =
    diff.result.files.length > 0 ? await briefing.glance<ReviewResult>('review_changes', args) : null;
  const symbols = review?.result.symbols ?? [];
  briefing.keep(review, { share: share / 3 });
  const paths = [subject.path ?? '', ...symbols.map(({ path }) => path)];
  briefing.keep(diff, { share: share * 0.8, shorten: shortenDiff(paths) });
  for (const symbol of symbols.slice(0, most.definitions)) await keepDefinition(briefing, symbol, share / 3);
  const uses = symbols.flatMap(({ callers, tests }) => [
    ...callers.filter(({ updated }) => !updated).slice(0, 2),
    ...tests.slice(0, 1),
  ]);
  await keepUses(briefing, uses.slice(0, most.uses), share / 2);
  return diff.result;
}
