import { shortId } from '../../schemas/git';
import type { ReviewResult } from '../../schemas/graph';
import { type Message, msg } from '../../schemas/message';
import type { CommitResult, DiffResult, WithheldFile } from '../../schemas/reading';
import { hasCode } from '../../schemas/refusal';
import { cutAt } from '../../schemas/text';
import type { AnswerWriter } from '../answer';
import { type ChangeSelection, diffArguments } from '../subject';
import { describeFile, largest, type Translate } from './describe-file';
import { describeReview, notCoveredByReview } from './describe-review';
import { escapeMarkdown, inlineCode, lineCounts } from './markdown';
import { changedSectionsIn } from './sections';

interface ExplainOptions {
  writer: AnswerWriter;
  signal: AbortSignal;
  translate: Translate;
}

const limits = {
  pages: 12,
  filesRead: 100,
  filesShown: 40,
  names: 20,
  messageLines: 16,
  messageCharacters: 1200,
};

const withheldBecause: Record<WithheldFile['reason'], (names: string) => Message> = {
  secret: (names) => msg`Changed but not read, as they may hold secrets: ${names}`,
  denied: (names) => msg`Changed but not read, as gitmanager.yaml denies it: ${names}`,
  binary: (names) => msg`Changed but not read, as they are binary: ${names}`,
  ignored: (names) => msg`Changed but not read, as they are ignored now: ${names}`,
  too_large: (names) => msg`Changed but not read, as they are too large: ${names}`,
  unavailable: (names) => msg`Changed but not read, as Git does not have their content: ${names}`,
};

async function readDiff(changes: ChangeSelection, { writer, signal }: ExplainOptions): Promise<DiffResult> {
  const diff: DiffResult = { files: [], withheld: [], totalFiles: 0, nextSkip: 0 };
  for (
    let pages = 0;
    diff.nextSkip !== null && pages < limits.pages && diff.files.length < limits.filesRead;
    pages++
  ) {
    const args = { ...diffArguments(changes), skip: diff.nextSkip || undefined };
    const { files, withheld, totalFiles, nextSkip } = await writer.read<DiffResult>('get_diff', args, signal);
    for (const file of files) {
      const last = diff.files.at(-1);
      if (last?.path === file.path) last.hunks.push(...file.hunks);
      else diff.files.push(file);
    }
    diff.withheld.push(...withheld);
    Object.assign(diff, { totalFiles, nextSkip });
  }
  return diff;
}

/**
 * Reads the first page of the graph's review, which has the most important items. Returns `null` if the graph
 * fails, since Git alone can still explain the changes.
 */
async function readReview(
  changes: ChangeSelection,
  { writer, signal }: ExplainOptions,
): Promise<ReviewResult | null> {
  try {
    return await writer.read<ReviewResult>('review_changes', diffArguments(changes), signal);
  } catch {
    signal.throwIfAborted();
    writer.notice(msg`The code graph could not be read, so callers, tests and risks are missing.`);
    return null;
  }
}

function names(files: readonly { path: string }[]): string {
  const shown = files.slice(0, limits.names).map(({ path }) => inlineCode(path));
  return [...shown, ...(files.length > shown.length ? [`… (${files.length})`] : [])].join(', ');
}

export function describeCommit(
  { id, subject, message, author, date, parents }: CommitResult,
  { translate }: ExplainOptions,
) {
  const body = message.replace(/^.*?(?:\n\s*\n|$)/s, '').trim();
  const excerpt = cutAt(body, limits.messageCharacters)
    .split(/\r?\n/)
    .slice(0, limits.messageLines)
    .join('\n');
  const quote = `${excerpt}${excerpt.length < body.replaceAll('\r\n', '\n').length ? ' …' : ''}`
    .split('\n')
    .map((line) => `> ${escapeMarkdown(line).replace(/^\\([-*]) /, '$1 ')}`);
  return [
    subject && `### ${escapeMarkdown(subject)}`,
    `${inlineCode(shortId(id))} · ${escapeMarkdown(author)} · ${date.slice(0, 10)}`,
    body && quote.join('\n'),
    parents.length > 1 && translate(msg`This is a merge, compared here with its first parent.`),
  ];
}

function describeDiff(
  { files, withheld, totalFiles, nextSkip }: DiffResult,
  review: ReviewResult | null,
  { translate }: ExplainOptions,
) {
  if (totalFiles === 0) return [translate(msg`No file changed.`)];
  const total = translate(totalFiles === 1 ? msg`1 file changed` : msg`${totalFiles} files changed`);
  const outlined = files.map((file) => ({ file, sections: changedSectionsIn(file) }));
  const reviewed = review ? describeReview(review, outlined, translate) : [];
  const others = review ? notCoveredByReview(review, outlined) : outlined;
  // Files are ranked by the number of changed sections, which puts code before lock files and data.
  const shown = largest(others, limits.filesShown, ({ sections }) => sections.length);
  const sum = (side: 'additions' | 'deletions') => files.reduce((lines, file) => lines + file[side], 0);
  const counts = nextSkip === null && lineCounts(sum('additions'), sum('deletions'));
  const left = totalFiles - withheld.length - (outlined.length - others.length) - shown.length;
  const cut = files.find(
    ({ hunks, additions, deletions }) =>
      hunks.reduce((lines, hunk) => lines + hunk.additions + hunk.deletions, 0) < additions + deletions,
  );
  return [
    [total, counts].filter(Boolean).join(' · '),
    ...reviewed,
    reviewed.length > 0 && shown.length > 0 && `#### ${translate(msg`Other changes`)}`,
    ...shown.map(({ file, sections }) => describeFile(file, sections, translate)),
    ...[...Map.groupBy(withheld, ({ reason }) => reason)].map(([reason, own]) =>
      translate(withheldBecause[reason](names(own))),
    ),
    cut && translate(msg`Reading stopped in ${inlineCode(cut.path)}, which has more changes.`),
    left > 0 && translate(msg`Files not described here: ${left}. The diff shows them all.`),
  ];
}

/**
 * Explains some changes without a model, with citations: first the graph's review, then what Git alone shows
 * of the rest.
 */
export async function explainFromGit(changes: ChangeSelection, job: ExplainOptions): Promise<void> {
  const { writer, signal, translate } = job;
  writer.withoutModel = true;
  const commit =
    changes.kind === 'commit'
      ? await writer.read<CommitResult>('get_commit', { rev: changes.id }, signal)
      : null;
  if (commit?.historyCut)
    return writer.write(
      [...describeCommit(commit, job), translate(commit.historyCut)].filter(Boolean).join('\n\n'),
    );
  const body = await readDiff(changes, job).then(
    async (diff) => describeDiff(diff, diff.files.length > 0 ? await readReview(changes, job) : null, job),
    (error) => {
      if (!commit || !hasCode(error, 'sharing_disabled')) throw error;
      return [translate(msg`Sharing is off, so these changed files were not read: ${names(commit.files)}`)];
    },
  );
  writer.write([...(commit ? describeCommit(commit, job) : []), ...body].filter(Boolean).join('\n\n'));
}
