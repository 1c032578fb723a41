import { readdir, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { listConfig } from '../git/config/list';
import { hooksFolder } from '../git/programs/hooks-folder';
import type { Repository } from '../git/repository';
import { withinRoot } from '../reader/paths';
import { homeFolder } from '../settings/home';

/**
 * Returns the paths in the working tree that hold Git's own files, its hooks or the user's settings. An edit
 * there could choose what runs outside the scratch copy, or who approves the next edit.
 */
export async function protectedPaths(repository: Repository, signal?: AbortSignal): Promise<string[]> {
  const hooks = hooksFolder(repository, await listConfig(repository, signal));
  const paths = [
    ...[repository.gitDir, repository.commonDir, homeFolder()],
    // Husky's hooks are in `.husky/_`, and each runs the script of the same name one folder up.
    hooks.replace(/[/\\]_$/, ''),
    // A hook may be a link to a tracked script.
    ...(await readdir(hooks).catch(() => [])).map((name) => join(hooks, name)),
  ];
  const real = await Promise.all(paths.map((path) => realpath(path).catch(() => path)));
  return real.flatMap((path) => withinRoot(repository.root, path) || []);
}
