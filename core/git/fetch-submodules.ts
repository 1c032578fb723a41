import { existsSync } from 'node:fs';
import { readdir, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { writesLocalRefs } from './remote';
import type { Repository } from './repository';

/** The Git directories of submodules below a `modules` folder. A submodule's name can hold slashes. */
async function listModules(folder: string): Promise<string[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  const found = entries.map(async (entry) => {
    const path = join(folder, entry.name);
    if (existsSync(join(path, 'HEAD'))) return [await realpath(path)];
    return entry.isDirectory() ? listModules(path) : [path];
  });
  return (await Promise.all(found)).flat();
}

/**
 * Whether Git may go on into submodules as `fetch.recurseSubmodules` says. It also enters one that is not checked
 * out, whose configuration nobody has been shown, and it hands `--prune` on to one that fetches into its own tags.
 */
export async function mayFetchSubmodules({ checkouts = [] }: Repository): Promise<boolean> {
  const inner = checkouts.filter(({ path }) => path !== '');
  if (inner.length === 0 || inner.some(({ config }) => config.some(writesLocalRefs))) return false;
  const inspected = new Set(checkouts.map(({ gitDir }) => gitDir));
  const folders = new Set(checkouts.flatMap(({ gitDir, commonDir }) => [gitDir, commonDir]));
  const modules = await Promise.all([...folders].map((folder) => listModules(join(folder, 'modules'))));
  return modules.flat().every((gitDir) => inspected.has(gitDir));
}
