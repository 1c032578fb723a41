import { parseCitation } from '../../schemas/citation';
import type { ReviewResult } from '../../schemas/graph';
import type { CommitResult, DiffHunk, DiffResult } from '../../schemas/reading';
import { firstOfLists, shortenCommit, shortenDiff } from '../results/shorten';
import { type ChangesSubject, diffArguments, overlaps } from '../subject';
import type { ContextBuilder, FetchedResult } from './context-builder';
import { keepDefinition, keepUses } from './symbols';

const limits = { definitions: 6, uses: 4, pages: 6, symbols: 20 };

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
    .map((file) => {
      const hunks = file.hunks.filter(isWanted);
      return { ...file, hunks, otherHunks: file.hunks.length - hunks.length || undefined };
    })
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
    if (range) builder.keepLines(await builder.fetchCitedLines(link, range), share / 3);
  }
  builder.keep(selected, { share, shorten: shortenDiff() });
}

/** Keeps a commit without its list of files, since its diff follows. */
export function keepCommit(
  builder: ContextBuilder,
  commit: FetchedResult<CommitResult> | null,
  share: number,
): void {
  const brief = commit && { ...commit, result: { ...commit.result, files: [], nextSkip: null } };
  builder.keep<CommitResult>(brief, { share, shorten: shortenCommit });
}

/**
 * Keeps the context for some changes: the graph's review, the diff, and then the changed symbols with their
 * callers and tests.
 */
export async function keepChanges(builder: ContextBuilder, subject: ChangesSubject, share: number) {
  const args = diffArguments(subject);
  const commit = subject.kind === 'commit' ? await builder.tryFetch<CommitResult>('get_commit', args) : null;
  keepCommit(builder, commit, share / 6);
  const diff = await readDiff(builder, args);
  const review =
    diff.result.files.length > 0 ? await builder.tryFetch<ReviewResult>('review_changes', args) : null;
  // Code that was only formatted, moved or renamed is not worth the room of its definition.
  const symbols =
    review?.result.symbols.filter(({ change, edited }) => change !== 'formatting' && edited !== false) ?? [];
  builder.keep(review && { ...review, result: firstOfLists(review.result, limits.symbols) }, {
    share: share / 4,
  });
  const paths = [subject.path ?? '', ...symbols.map(({ path }) => path)];
  builder.keep(diff, { share: share * 0.85, shorten: shortenDiff(paths) });
  for (const symbol of symbols.slice(0, limits.definitions)) await keepDefinition(builder, symbol, share / 3);
  const uses = symbols.flatMap(({ callers, tests }) => [
    ...callers.filter(({ updated }) => !updated).slice(0, 2),
    ...tests.slice(0, 1),
  ]);
  await keepUses(builder, uses.slice(0, limits.uses), share / 2);
  return diff.result;
}
