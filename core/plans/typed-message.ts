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
 * Stands in for the editor: gives the typed message the first time, and hands over to `next` after that. Git is told
 * to keep lines that look like comments, so those of the later messages are taken out here.
 */
const typedEditor = `typed() {
  if test -f "$GITMANAGER_TYPED"; then mv "$GITMANAGER_TYPED" "$1"; return; fi
  sh -c "$GITMANAGER_NEXT_EDITOR \\"\\$1\\"" editor "$1" &&
  git stripspace --strip-comments < "$1" > "$1.stripped" && mv "$1.stripped" "$1"
}; typed`;

/** Only the rebase itself knows the author of its step, and whether that is part of a squash. */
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

/** Goes on with a stopped operation, and gives the commit that it stopped at the message that a person typed. */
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
