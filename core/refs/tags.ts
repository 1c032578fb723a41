import { resolveCommit } from '../git/commands/rev-parse';
import type { Repository } from '../git/repository';
import { type GitOptions, writeGit } from '../git/run';
import { transact } from '../journal/transact';
import { requireFreeName, tagCreationArguments } from '../plans/new-refs';
import { msg } from '../schemas/message';
import { requireRef } from './names';

/** Creates a tag, as a journal entry. */
export async function createTag(
  repository: Repository,
  { name, rev, message }: { name: string; rev: string; message: string },
  options: Pick<GitOptions, 'env'> = {},
): Promise<void> {
  await requireFreeName(repository, 'tag', name);
  const args = tagCreationArguments(name, await resolveCommit(repository, rev), message);
  await transact(
    repository,
    {
      summary: msg`Create tag ${name}`,
      commands: ['tag'],
      refs: new Map([[`refs/tags/${name}`, undefined]]),
    },
    (lock) => writeGit(lock, args, { ...options, input: message }),
  );
}

export async function deleteTag(repository: Repository, name: string): Promise<void> {
  await requireRef(repository, 'tag', name);
  await transact(
    repository,
    { summary: msg`Delete tag ${name}`, commands: ['tag'], refs: new Map([[`refs/tags/${name}`, null]]) },
    (lock) => writeGit(lock, ['tag', '--delete', '--', name]),
  );
}
