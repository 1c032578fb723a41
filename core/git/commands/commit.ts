import type { CommitRequest } from '../../schemas/changes';
import { msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import { listConfig } from '../config/list';
import type { WriteLock } from '../lock';
import { type GitOptions, type GitResult, gitFailure, writeGit } from '../run';
import { encodeMessage } from './commit-message';

export type CommitOptions = Pick<GitOptions, 'signal' | 'env' | 'onProgress'>;

export function unsignedCommit(output: string): Refusal {
  return new Refusal(
    'git_failed',
    msg`The commit could not be signed.`,
    msg`Check user.signingKey and gpg.format in your Git configuration, and the key's passphrase.`,
    output,
  );
}

export function unknownIdentity(): Refusal {
  return new Refusal(
    'invalid_state',
    msg`Git does not know who you are.`,
    msg`Set your name and email address, and commit again.`,
  );
}

function explainFailure({ code, stdout, stderr }: GitResult): Refusal {
  const output = stderr.trim();
  // With nothing to commit Git prints the status. What a hook prints always goes to standard error.
  if (code === 1 && stdout.length > 0) {
    return new Refusal('invalid_state', msg`This commit would be empty.`, msg`Stage a change first.`, output);
  }
  if (/^Aborting commit due to empty/m.test(output)) {
    return new Refusal(
      'invalid_argument',
      msg`The message is empty once commit.cleanup has removed its comment lines.`,
      msg`Write a line that does not begin with the comment character.`,
    );
  }
  if (code === 1 && !/^(?:error: Error building trees|Aborting commit)/m.test(output)) {
    return new Refusal(
      'hook_failed',
      msg`A hook stopped the commit.`,
      msg`Fix the problem that it found, and commit again.`,
      output,
    );
  }
  if (
    /^fatal: (?:failed to write commit object|either user\.signingkey)/m.test(output) &&
    /sign|gpg|key/i.test(output)
  ) {
    return unsignedCommit(output);
  }
  if (/^(?:Author|Committer) identity unknown/m.test(output)) {
    return unknownIdentity();
  }
  return gitFailure('commit', output);
}

/** Commits the index as `git commit --message` does, with the user's hooks, signing and `commit.cleanup`. */
export async function commitIndex(
  lock: WriteLock,
  { message, amend, signOff, skipHooks }: Omit<CommitRequest, 'coAuthors'>,
  options: CommitOptions = {},
): Promise<void> {
  const flags = [
    // A commit that was empty already can still be reworded.
    ...(amend ? ['--amend', '--allow-empty'] : []),
    ...(signOff ? ['--signoff'] : []),
    ...(skipHooks ? ['--no-verify'] : []),
  ];
  const result = await writeGit(lock, ['commit', '--quiet', '--file=-', ...flags], {
    ...options,
    input: await encodeMessage(await listConfig(lock.repository), message),
    expect: [1, 128],
  });
  if (result.code !== 0) throw explainFailure(result);
}
