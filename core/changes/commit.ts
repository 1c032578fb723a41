import { type CommitOptions, commitIndex } from '../git/commands/commit';
import { findCommit, resolveCommit } from '../git/commands/rev-parse';
import type { WriteLock } from '../git/lock';
import { type CommitRequest, formatIdentity, type Identity } from '../schemas/changes';
import { msg } from '../schemas/message';
import { hasCode, Refusal } from '../schemas/refusal';

/** Appends `Co-authored-by` trailers. Git's `--trailer` would take a line of dashes for the end of the message. */
function withCoAuthors(message: string, coAuthors: readonly Identity[]): string {
  const text = message.trimEnd();
  const lines = text.split('\n');
  const trailers = coAuthors
    .map((author) => `Co-authored-by: ${formatIdentity(author)}`)
    .filter((trailer) => !lines.includes(trailer));
  const gap = lines.lastIndexOf('');
  const endsInTrailers = gap > 0 && lines.slice(gap + 1).every((line) => /^[\w-]+: /.test(line));
  return [text, ...(endsInTrailers ? [] : ['']), ...trailers].join('\n');
}

/** Commits what is in the index now, whoever staged it, and returns the new commit's id. */
export async function commit(
  lock: WriteLock,
  request: CommitRequest,
  options?: CommitOptions,
): Promise<string> {
  const { repository } = lock;
  if (request.message.trim() === '') {
    throw new Refusal('invalid_argument', msg`The commit has no message.`, msg`Write a summary first.`);
  }
  const before = await findCommit(repository, 'HEAD');
  if (request.amend && request.amend !== before) {
    throw new Refusal(
      'stale',
      msg`The commit that you meant to amend is no longer the last one.`,
      msg`Look at the history, and choose Amend again if you still want it.`,
    );
  }
  try {
    await commitIndex(
      lock,
      { ...request, message: withCoAuthors(request.message, request.coAuthors ?? []) },
      options,
    );
  } catch (error) {
    // Cancelling a post-commit hook does not take the commit back.
    const isCancelled = hasCode(Refusal.from(error), 'cancelled');
    if (!isCancelled || (await findCommit(repository, 'HEAD')) === before) throw error;
  }
  return resolveCommit(repository, 'HEAD');
}
