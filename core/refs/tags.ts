import type { Repository } from '../git/repository';
import { resolveCommit } from '../git/rev-parse';
import { type GitOptions, writeGit } from '../git/run';
import { recordAction } from '../journal/record-action';
import { msg } from '../schemas/message';
import { requireFreeName, requireRef } from './names';

/** With a message the tag is annotated, and signed if the user's configuration says so. */
export async function createTag(
  repository: Repository,
  { name, rev, message }: { name: string; rev: string; message: string },
  options: Pick<GitOptions, 'env'> = {},
): Promise<void> {
  await requireFreeName(repository, 'tag', name);
  const kind = message.trim() ? ['--cleanup=whitespace', '--file=-'] : ['--no-sign'];
  const args = ['tag', ...kind, '--', name, await resolveCommit(repository, rev)];
  await recordAction(repository, { summary: msg`Create tag ${name}` }, (lock) =>
    writeGit(lock, args, { ...options, input: message }),
  );
}

export async function deleteTag(repository: Repository, name: string): Promise<void> {
  await requireRef(repository, 'tag', name);
  await recordAction(repository, { summary: msg`Delete tag ${name}` }, (lock) =>
    writeGit(lock, ['tag', '--delete', '--', name]),
  );
}
