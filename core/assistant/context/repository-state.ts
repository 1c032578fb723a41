import type { Commit, Status } from '../../schemas/git';
import type { ReadFileResult } from '../../schemas/reading';
import { firstOfLists } from '../results/shorten';
import type { ContextBuilder } from './context-builder';

const limits = { files: 6, commits: 4, noteTokens: 450 };

/**
 * Keeps a few lines on the branch, the changed files, the last commits and the project's AGENTS.md. They are
 * tool results like any other, so the model is told that they are data. A job reads the commits that it is
 * about, and others would mislead it.
 */
export async function keepRepositoryState(
  builder: ContextBuilder,
  isJob: boolean,
): Promise<Status | undefined> {
  const [status, history, notes] = await Promise.all([
    builder.tryFetch<Status>('get_status', {}),
    isJob ? null : builder.tryFetch<{ commits: Commit[] }>('get_history', { limit: limits.commits }),
    builder.tryFetch<ReadFileResult>('read_file', { path: 'AGENTS.md' }),
  ]);
  if (status) {
    const isConflicted = ({ staged, unstaged }: Status['files'][number]) =>
      Number([staged, unstaged].includes('conflicted'));
    const files = status.result.files.toSorted((one, other) => isConflicted(other) - isConflicted(one));
    builder.keep(
      { ...status, result: firstOfLists({ ...status.result, files }, limits.files) },
      { share: 0.2 },
    );
  }
  builder.keep(history, { share: 0.15 });
  builder.keepLines(notes, Math.min(0.15, limits.noteTokens / builder.tokensLeft));
  return status?.result;
}
