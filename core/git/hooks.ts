import { accessSync, constants } from 'node:fs';
import { join } from 'node:path';
import type { ConfigEntry } from './config';
import { hooksFolder } from './hooks-folder';
import type { Repository } from './repository';

const commitHooks = ['pre-commit', 'prepare-commit-msg', 'commit-msg', 'post-commit'];
const hooksByCommand: Record<string, string[]> = {
  rebase: ['pre-rebase', 'post-checkout', ...commitHooks, 'post-rewrite'],
  merge: ['pre-merge-commit', 'prepare-commit-msg', 'commit-msg', 'post-merge'],
  'cherry-pick': ['prepare-commit-msg', 'post-commit'],
  revert: ['prepare-commit-msg', 'post-commit'],
  commit: commitHooks,
  switch: ['post-checkout'],
  push: ['pre-push'],
};

/** The names of the installed hooks that these Git commands, such as `merge`, may run. */
export function hooksRunBy(
  repository: Repository,
  config: readonly ConfigEntry[],
  commands: readonly string[],
): string[] {
  const folder = hooksFolder(repository, config);
  const names = new Set(commands.flatMap((command) => hooksByCommand[command] ?? []));
  return [...names].filter((name) => {
    try {
      accessSync(join(folder, name), constants.X_OK);
      return true;
    } catch {
      return false;
    }
  });
}
