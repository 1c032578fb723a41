import { parseCitation } from '../../schemas/citation';
import type { ReviewResult } from '../../schemas/graph';
import type { CommitResult, DiffHunk, DiffResult } from '../../schemas/reading';
import { cutAt } from '../../schemas/text';
import { type ChangesSubject, diffArguments, overlaps } from '../subject';
import { shortenDiff, shortenLists } from './budget';
import type { ContextBuilder, FetchedResult } from './context-builder';
import { keepDefinition, keepUses } from './symbols';

const limits = { definitions: 6, uses: 6, pages: 6, messageCharacters: 1500 };

/** Fetches the first pages of a diff and joins them. */
export async function readDiff(builder: ContextBuilder, args: object): Promise<FetchedResult<DiffResult>> {
  const fetched = await builder.fetch<DiffResult>('get_diff', args);
  const diff = fetched.result;
  for (let pages = 1; diff.nextSkip !== null && pages < limits.pages; pages++) {
    const { result: page } = await builder.fetch<DiffResult>('get_diff', { ...args, skip: diff.nextSkip });
    const last = diff.files.at(-1);
    if (last && last.path === page.files[0]?.path) last.hunks.push(...(page.files.shift()?.hunks ?? []));
    diff.files.push(...page.files);
    diff.withheld.push(...page.withheld);
    diff.nextSkip = page.nextSkip;
  }
  return fetched;
}

/** Returns a diff with only the wanted hunks, or `null` if it has none. */
export function withHunks(fetched: FetchedResult<DiffResult>, isWanted: (hunk: DiffHunk) => boolean) {
  const files = fetched.result.files
    .map((file) => ({ ...file, hunks: file.hunks.filter(isWanted) }))
    .filter(({ hunks }) => hunks.length > 0);
  return files.length > 0 ? { ...fetched, result: { ...fetched.result, files } } : null;
}

/** Keeps the selected lines and the hunks that contain them. */
export async function keepSelectedChanges(builder: ContextBuilder, subject: ChangesSubject, share: number) {
  const { path, lines, oldLines } = subject;
  const selected = withHunks(
    await readDiff(builder, { ...diffArguments(subject), path }),
    ({ citation, oldCitation }) =>
      overlaps(parseCitation(citation ?? ''), lines) || overlaps(parseCitation(oldCitation ?? ''), oldLines),
  );
  const { citation, oldCitation } = selected?.result.files[0]?.hunks[0] ?? {};
  for (const [link, range] of [
    [citation, lines],
    [oldCitation, oldLines],
  ] as const) {
    if (range) await builder.keepLines(await builder.fetchCitedLines(link, range), share / 3);
  }
  builder.keep(selected, { share, shorten: shortenDiff() });
}

export function keepCommit(
  builder: ContextBuilder,
  commit: FetchedResult<CommitResult> | null,
  share: number,
): void {
  builder.keep(commit, {
    share,
    shorten: (result, roomAfter) =>
      shortenLists({ ...result, message: cutAt(result.message, limits.messageCharacters) }, roomAfter),
  });
}

/**
 * Keeps the context for some changes: the graph's review, the diff, and then the changed symbols with their
 * callers and tests.
 */
export async function keepChanges(builder: ContextBuilder, subject: ChangesSubject, share: number) {
  const args = diffArguments(subject);
  if (subject.kind === 'commit') keepCommit(builder, await builder.tryFetch('get_commit', args), share / 6);
  const diff = await readDiff(builder, args);
  const review =
    diff.result.files.length > 0 ? await builder.tryFetch<ReviewResult>('review_changes', args) : null;
  // Code that was only formatted, moved or renamed is not worth the room of its definition.
  const symbols =
    review?.result.symbols.filter(({ change, edited }) => change !== 'formatting' && edited !== false) ?? [];
  builder.keep(review, { share: share / 3 });
  const paths = [subject.path ?? '', ...symbols.map(({ path }) => path)];
  builder.keep(diff, { share: share * 0.8, shorten: shortenDiff(paths) });
  for (const symbol of symbols.slice(0, limits.definitions)) await keepDefinition(builder, symbol, share / 3);
  const uses = symbols.flatMap(({ callers, tests }) => [
    ...callers.filter(({ updated }) => !updated).slice(0, 2),
    ...tests.slice(0, 1),
  ]);
  await keepUses(builder, uses.slice(0, limits.uses), share / 2);
  return diff.result;
}
