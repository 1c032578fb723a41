/* The actions of the Changes pane. Each runs in a transaction, and so can be undone. */
import type { CommitOptions } from '../git/commands/commit';
import { removeOwnIdentity, writeIdentity } from '../git/commands/identity';
import { currentBranchRef } from '../git/commands/rev-parse';
import type { WriteLock } from '../git/lock';
import type { Repository } from '../git/repository';
import { transact } from '../journal/transact';
import { withJournal } from '../journal/with-journal';
import type { CommitRequest, FilePick, Identity, IgnoreRequest } from '../schemas/changes';
import type { LineSelection } from '../schemas/git';
import { type Message, msg } from '../schemas/message';
import { commit } from './commit';
import { ignore } from './ignore';
import { stageFiles, unstageFiles } from './stage-files';
import { stageLines, unstageLines } from './stage-lines';

const longestSubject = 72;

function staging<Input>(
  summaryOf: (input: Input) => Message,
  write: (lock: WriteLock, input: Input, signal?: AbortSignal) => Promise<void>,
) {
  return (repository: Repository, input: Input, signal?: AbortSignal) =>
    transact(
      repository,
      { summary: summaryOf(input), commands: ['add'], staged: 'any', isStaging: true, signal },
      (lock) => write(lock, input, signal),
    );
}

/** How many files a pick names, or `null` if that takes a look at the status. */
function countOf({ paths }: FilePick): number | null {
  return paths && !paths.some((path) => path.endsWith('/')) ? paths.length : null;
}

export const stage = staging((pick: FilePick) => {
  const [count, { paths, filter }] = [countOf(pick), pick];
  if (paths?.length === 1) return msg`Stage ${paths[0] ?? ''}`;
  if (!paths && !filter) return msg`Stage all changes`;
  return count ? msg`Stage ${count} files` : msg`Stage files`;
}, stageFiles);
export const unstage = staging((pick: FilePick) => {
  const [count, { paths, filter }] = [countOf(pick), pick];
  if (paths?.length === 1) return msg`Unstage ${paths[0] ?? ''}`;
  if (!paths && !filter) return msg`Unstage all changes`;
  return count ? msg`Unstage ${count} files` : msg`Unstage files`;
}, unstageFiles);
export const stageSomeLines = staging(({ path }: LineSelection) => msg`Stage lines of ${path}`, stageLines);
export const unstageSomeLines = staging(
  ({ path }: LineSelection) => msg`Unstage lines of ${path}`,
  unstageLines,
);

export function addIgnoreRule(repository: Repository, request: IgnoreRequest): Promise<void> {
  const intent = { summary: msg`Add an ignore rule`, files: request.privately ? [] : ['.gitignore'] };
  return transact(repository, intent, (lock) => ignore(lock, request));
}

/** Commits what is staged, and returns the new commit's id. */
export function commitStaged(
  repository: Repository,
  request: CommitRequest,
  options: CommitOptions = {},
): Promise<string> {
  const firstLine = request.message.trim().split('\n', 1).join('').trim();
  const subject = firstLine.slice(0, longestSubject);
  const summary = request.amend ? msg`Amend “${subject}”` : msg`Commit “${subject}”`;
  return withJournal(
    repository,
    async (lock) => {
      const ref = await currentBranchRef(repository);
      const refs = new Map(ref ? [[ref, undefined]] : []);
      const intent = { summary, commands: ['commit'], refs, subjects: [firstLine], signal: options.signal };
      return transact(lock, { ...intent, commit: request.amend ? 'amend' : 'new' }, () =>
        commit(lock, request, options),
      );
    },
    options,
  );
}

/** Sets the name and address for commits. `null` removes the repository's own, so that the global ones apply. */
export function setIdentity(
  repository: Repository,
  chosen: (Identity & { scope: 'local' | 'global' }) | null,
): Promise<void> {
  return transact(repository, { summary: msg`Change who commits are from`, config: ['user'] }, (lock) =>
    chosen ? writeIdentity(lock, chosen.scope, chosen) : removeOwnIdentity(lock),
  );
}
