import { describeCommits } from '../git/commands/log';
import type { RepositoryContext, RepositoryState } from '../journal/repository-state';
import { refLabel, shortId } from '../schemas/git';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';

const mostInSentence = 10;
const longestQuoted = 72;
const refKinds = ['refs/heads/', 'refs/remotes/', 'refs/tags/'];

/** Returns a message's subject as Git defines it: the first paragraph, on one line. */
export function subjectOf(message: string): string {
  return (message.trim().split(/\n\s*\n/, 1)[0] ?? '').replace(/\s*\n/g, ' ');
}

/** The first line of a commit message, which is what Git writes in the reflog. */
export function firstLineOf(message: string): string {
  return message
    .trim()
    .replace(/[\r\n].*/s, '')
    .trim();
}

/** Formats a commit as an item of a list. */
export function commitItem(id: string, message: string): string {
  return `${shortId(id)} ${subjectOf(message)}`;
}

/** Formats a commit for use inside a sentence. */
export function quoteCommit(id: string, message: string): string {
  const letters = [...subjectOf(message)];
  const subject = letters.slice(0, longestQuoted).join('') + (letters.length > longestQuoted ? '…' : '');
  return `"${subject}" (${shortId(id)})`;
}

/** Returns the first `most` items, followed by a count of how many more of `total` there are. */
export function abridge(items: readonly string[], most: number, total = items.length): string[] {
  const shown = items.slice(0, most);
  return shown.length < total ? [...shown, `… +${total - shown.length}`] : shown;
}

export function listInSentence(names: readonly string[]): string {
  return abridge(names, mostInSentence).join(', ');
}

/**
 * Names a revision as it was given. A commit id is replaced by a branch or tag that points at it, or by its
 * subject.
 */
export async function nameRevision(
  { repository, state, signal }: RepositoryContext,
  given: string,
  commit: string,
) {
  if (given.length < 4 || !commit.startsWith(given.toLowerCase())) return refLabel(given);
  const refs = [...state.refs].flatMap(([ref, id]) => (id === commit && ref !== state.head.ref ? ref : []));
  const [ref] = refKinds.flatMap((kind) => refs.filter((name) => name.startsWith(kind)));
  if (ref) return refLabel(ref);
  const [details] = await describeCommits(repository, [commit], signal);
  return quoteCommit(commit, details?.subject ?? '');
}

/** Returns the full name of a local branch, and refuses if there is none. */
export function requireLocalBranch({ refs }: RepositoryState, branch: string): string {
  const ref = [`refs/heads/${branch}`, branch].find(
    (name) => name.startsWith('refs/heads/') && refs.has(name),
  );
  if (ref) return ref;
  throw new Refusal('not_found', msg`There is no local branch named ${branch}.`, msg`Check the spelling.`);
}
