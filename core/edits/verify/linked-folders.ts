import { constants, existsSync } from 'node:fs';
import { cp, lstat, mkdir, readdir, realpath } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { cloneFile, copyLink, encloses, makeLink, type Trees, twinOf } from './scratch-paths';

/** Tools keep results here by file name, which a run on other content must neither read nor spoil. */
const caches = /^\.(?:cache|tmp|vite|vite-temp|vitest)$/;

/** A package manager puts its links to workspaces directly in these. */
function holdsPackages(path: string): boolean {
  const name = basename(path);
  return name === 'node_modules' || (basename(dirname(path)) === 'node_modules' && /^@|^\.bin$/.test(name));
}

async function linksLeadingBack({ original }: Trees, folder: string): Promise<string[]> {
  if (holdsPackages(folder) || existsSync(join(folder, 'pyvenv.cfg'))) return [];
  const entries = await readdir(folder, { recursive: true, withFileTypes: true }).catch(() => []);
  const found = [];
  for (const entry of entries.filter((each) => each.isSymbolicLink())) {
    const path = join(entry.parentPath, entry.name);
    const target = await realpath(path).catch(() => folder);
    if (encloses(original, target) && !encloses(folder, target)) found.push(path);
  }
  return found;
}

/**
 * Gives the copy the ignored folders that its checks need. One link to the whole of `node_modules` would lead
 * each workspace back to the original code, so a folder that holds such links is rebuilt entry by entry.
 */
export async function linkFolders(trees: Trees, links: readonly string[], changed: readonly string[]) {
  const edited = changed.map((path) => join(trees.original, path));

  async function share(path: string, apart: readonly string[]): Promise<void> {
    const twin = twinOf(trees, path);
    const [found, taken] = await Promise.all([lstat(path), lstat(twin).catch(() => null)]);
    if (edited.includes(path) || (taken && !(taken.isDirectory() && found.isDirectory()))) return;
    if (found.isSymbolicLink()) return copyLink(trees, path);
    if (!found.isDirectory()) return found.isFile() ? cloneFile(path, twin) : undefined;
    if (!taken && !holdsPackages(path) && !apart.some((each) => encloses(path, each))) {
      return makeLink(path, twin, path);
    }
    await mkdir(twin, { recursive: true });
    for (const name of await readdir(path)) if (!caches.test(name)) await share(join(path, name), apart);
  }

  for (const link of links) {
    const path = join(trees.original, link);
    const parent = twinOf(trees, dirname(path));
    await mkdir(parent, { recursive: true });
    if ((await realpath(parent)) !== parent) continue;
    // Composer's loader finds the project from its own real path.
    if (existsSync(join(path, 'composer', 'autoload_real.php'))) {
      const options = {
        recursive: true,
        force: false,
        verbatimSymlinks: true,
        mode: constants.COPYFILE_FICLONE,
      };
      await cp(path, twinOf(trees, path), options);
    } else await share(path, [...edited, ...(await linksLeadingBack(trees, path))]);
  }
}
