import { shortId } from '../../schemas/git';
import type { ReviewResult } from '../../schemas/graph';
import { msg } from '../../schemas/message';
import type { CommitResult, DiffResult } from '../../schemas/reading';
import { hasCode } from '../../schemas/refusal';
import { cutAt } from '../../schemas/text';
import type { AnswerWriter } from '../answer';
import { type ChangeSelection, diffArguments } from '../subject';
import { describeDiff } from './describe-diff';
import type { Translate } from './describe-file';
import { codeList, escapeMarkdown, heightOf, inlineCode } from './markdown';

interface ExplainOptions {
  writer: AnswerWriter;
  signal: AbortSignal;
  translate: Translate;
}

const limits = {
  pages: 12,
  filesRead: 100,
  symbols: 300,
  lines: 50,
  names: 20,
  messageLines: 6,
  messageCharacters: 500,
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
    return await writer.read<ReviewResult>(
      'review_changes',
      { ...diffArguments(changes), limit: limits.symbols },
      signal,
    );
  } catch {
    signal.throwIfAborted();
    writer.notice(msg`The code graph could not be read, so callers, tests and risks are missing.`);
    return null;
  }
}

export function describeCommit(
  { id, subject, message, author, date, parents }: CommitResult,
  { translate }: ExplainOptions,
) {
  const body = message
    .replace(/^.*?(?:\n\s*\n|$)/s, '')
    .replace(/^Signed-off-by: .*$/gm, '')
    .trim();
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

/**
 * Explains some changes without a model, as a short review with citations. What the graph does not cover is described
 * from Git's diff.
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
  const heading = commit ? describeCommit(commit, job) : [];
  const room = limits.lines - heightOf(heading);
  const body = await readDiff(changes, job).then(
    async (diff) =>
      describeDiff(diff, diff.files.length > 0 ? await readReview(changes, job) : null, room, translate),
    (error) => {
      if (!commit || !hasCode(error, 'sharing_disabled')) throw error;
      const names = codeList(
        commit.files.map(({ path }) => path),
        limits.names,
      );
      return [translate(msg`Sharing is off, so these changed files were not read: ${names}`)];
    },
  );
  writer.write([...heading, ...body].filter(Boolean).join('\n\n'));
}
