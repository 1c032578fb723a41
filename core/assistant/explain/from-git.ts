import { shortId } from '../../schemas/git';
import type { ReviewResult } from '../../schemas/graph';
import { type Message, msg } from '../../schemas/message';
import type { CommitResult, DiffResult, WithheldFile } from '../../schemas/reading';
import { hasCode } from '../../schemas/refusal';
import { cutAt } from '../../schemas/text';
import type { AnswerWriter } from '../answer';
import { type Changes, diffArguments } from '../subject';
import { describeFile, largest, type Translate } from './describe-file';
import { describeReview, leftToGit } from './describe-review';
import { code, lineCounts, literal } from './markdown';
import { placesIn } from './sections';

interface Job {
  writer: AnswerWriter;
  signal: AbortSignal;
  translate: Translate;
}

const most = {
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

async function readDiff(changes: Changes, { writer, signal }: Job): Promise<DiffResult> {
  const diff: DiffResult = { files: [], withheld: [], totalFiles: 0, nextSkip: 0 };
  for (
    let pages = 0;
    diff.nextSkip !== null && pages < most.pages && diff.files.length < most.filesRead;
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

/** The first page is enough: it holds what matters most. Without the graph, Git alone still has an answer. */
async function readReview(changes: Changes, { writer, signal }: Job): Promise<ReviewResult | null> {
  try {
    return await writer.read<ReviewResult>('review_changes', diffArguments(changes), signal);
  } catch {
    signal.throwIfAborted();
    writer.notice(msg`The code graph could not be read, so callers, tests and risks are missing.`);
    return null;
  }
}

function names(files: readonly { path: string }[]): string {
  const shown = files.slice(0, most.names).map(({ path }) => code(path));
  return [...shown, ...(files.length > shown.length ? [`… (${files.length})`] : [])].join(', ');
}

export function describeCommit(
  { id, subject, message, author, date, parents }: CommitResult,
  { translate }: Job,
) {
  const body = message.replace(/^.*?(?:\n\s*\n|$)/s, '').trim();
  const excerpt = cutAt(body, most.messageCharacters).split(/\r?\n/).slice(0, most.messageLines).join('\n');
  const quote = `${excerpt}${excerpt.length < body.replaceAll('\r\n', '\n').length ? ' …' : ''}`
    .split('\n')
    .map((line) => `> ${literal(line).replace(/^\\([-*]) /, '$1 ')}`);
  return [
    subject && `### ${literal(subject)}`,
    `${code(shortId(id))} · ${literal(author)} · ${date.slice(0, 10)}`,
    body && quote.join('\n'),
    parents.length > 1 && translate(msg`This is a merge, compared here with its first parent.`),
  ];
}

function describeDiff(
  { files, withheld, totalFiles, nextSkip }: DiffResult,
  review: ReviewResult | null,
  { translate }: Job,
) {
  if (totalFiles === 0) return [translate(msg`No file changed.`)];
  const total = translate(totalFiles === 1 ? msg`1 file changed` : msg`${totalFiles} files changed`);
  const outlined = files.map((file) => ({ file, places: placesIn(file) }));
  const reviewed = review ? describeReview(review, outlined, translate) : [];
  const others = review ? leftToGit(review, outlined) : outlined;
  // By the number of functions touched, which puts code before lock files and data.
  const shown = largest(others, most.filesShown, ({ places }) => places.length);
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
    ...shown.map(({ file, places }) => describeFile(file, places, translate)),
    ...[...Map.groupBy(withheld, ({ reason }) => reason)].map(([reason, own]) =>
      translate(withheldBecause[reason](names(own))),
    ),
    cut && translate(msg`Reading stopped in ${code(cut.path)}, which has more changes.`),
    left > 0 && translate(msg`Files not described here: ${left}. The diff shows them all.`),
  ];
}

/** The review of some changes, then what Git alone shows of the rest: with citations, and with no model. */
export async function explainFromGit(changes: Changes, job: Job): Promise<void> {
  const { writer, signal, translate } = job;
  writer.withoutModel = true;
  const commit =
    changes.kind === 'commit' && (await writer.read<CommitResult>('get_commit', { rev: changes.id }, signal));
  const body = await readDiff(changes, job).then(
    async (diff) => describeDiff(diff, diff.files.length > 0 ? await readReview(changes, job) : null, job),
    (error) => {
      if (!commit || !hasCode(error, 'sharing_disabled')) throw error;
      return [translate(msg`Sharing is off, so these changed files were not read: ${names(commit.files)}`)];
    },
  );
  writer.write([...(commit ? describeCommit(commit, job) : []), ...body].filter(Boolean).join('\n\n'));
}
