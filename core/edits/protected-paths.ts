import { readdir, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { listConfig } from '../git/config/list';
import { hooksFolder } from '../git/programs/hooks-folder';
import type { Repository } from '../git/repository';
import { withinRoot } from '../reader/paths';
import { homeFolder } from '../settings/home';

/**
 * Git's own folder, its hooks and the user's settings, where they lie among the working files. An edit there
 * would choose what runs outside the scratch copy, or who approves the next edit.
 */
export async function controllingPaths(repository: Repository, signal?: AbortSignal): Promise<string[]> {
  const hooks = hooksFolder(repository, await listConfig(repository, signal));
  const places = [
    ...[repository.gitDir, repository.commonDir, homeFolder()],
    // Husky's hooks are in `.husky/_`, and each starts its namesake one folder up.
    hooks.replace(/[/\\]_$/, ''),
    // A hook may be a link to a tracked script.
    ...(await readdir(hooks).catch(() => [])).map((name) => join(hooks, name)),
  ];
  const real = await Promise.all(places.map((place) => realpath(place).catch(() => place)));
  return real.flatMap((place) => withinRoot(repository.root, place) || []);
}
