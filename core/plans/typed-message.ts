import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { commit } from '../changes/commit';
import { encodeMessage } from '../git/commands/commit-message';
import { findStoppedOperation } from '../git/commands/stopped-operation';
import { listConfig } from '../git/config/list';
import { withScratchFolder } from '../git/files/scratch';
import type { WriteLock } from '../git/lock';
import type { GitOptions } from '../git/run';
import type { CommitRequest } from '../schemas/changes';
import type { GitOperation } from '../schemas/git';
import { runGit } from './commands';

/**
 * A shell function that Git runs as its editor. It supplies the typed message once, and runs the next editor after
 * that. Git is told to keep lines that look like comments, so it strips those from the later messages itself.
 */
const typedEditor = `typed() {
  if test -f "$GITMANAGER_TYPED"; then mv "$GITMANAGER_TYPED" "$1"; return; fi
  sh -c "$GITMANAGER_NEXT_EDITOR \\"\\$1\\"" editor "$1" &&
  git stripspace --strip-comments < "$1" > "$1.stripped" && mv "$1.stripped" "$1"
}; typed`;

/** Continues a rebase with a message. Git has to make the commit: only it knows the step's author, and any squash. */
function continueRebase(lock: WriteLock, message: string, { env, config, ...options }: GitOptions) {
  return withScratchFolder(async (scratch) => {
    const file = join(scratch, 'message');
    writeFileSync(file, await encodeMessage(await listConfig(lock.repository), message));
    return runGit(lock, ['rebase', '--continue'], {
      ...options,
      env: {
        ...env,
        GIT_EDITOR: typedEditor,
        GITMANAGER_TYPED: file,
        GITMANAGER_NEXT_EDITOR: env?.GIT_EDITOR ?? ':',
      },
      config: { ...config, 'commit.cleanup': 'whitespace', 'commit.verbose': 'false' },
    });
  });
}

/** Continues a stopped operation, using the message that a person typed for the commit at which it stopped. */
export async function continueWithMessage(
  lock: WriteLock,
  operation: GitOperation,
  typed: CommitRequest,
  options: GitOptions,
): Promise<void> {
  if (operation === 'rebase') {
    await continueRebase(lock, typed.message, options);
    return;
  }
  // With no terminal, continuing a pick opens no editor.
  await commit(lock, typed, options);
  if (await findStoppedOperation(lock.repository)) await runGit(lock, [operation, '--continue'], options);
}
