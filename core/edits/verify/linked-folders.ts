import { constants, existsSync } from 'node:fs';
import { cp, lstat, mkdir, readdir, realpath } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { cloneFile, copyLink, encloses, makeLink, pathInCopy, type ScratchRoots } from './scratch-paths';

/**
 * Matches cache folders. They are keyed by file name, so a run on different content must neither read nor
 * write them.
 */
const caches = /^\.(?:cache|tmp|vite|vite-temp|vitest)$/;

/** Checks whether a package manager puts links to workspaces directly in this folder. */
function holdsPackages(path: string): boolean {
  const name = basename(path);
  return name === 'node_modules' || (basename(dirname(path)) === 'node_modules' && /^@|^\.bin$/.test(name));
}

async function linksLeadingBack({ original }: ScratchRoots, folder: string): Promise<string[]> {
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
 * Links the ignored folders that the checks need into the copy. A single link to `node_modules` would lead
 * each workspace back to the original code, so a folder with such links is recreated entry by entry.
 */
export async function linkFolders(roots: ScratchRoots, links: readonly string[], changed: readonly string[]) {
  const edited = changed.map((path) => join(roots.original, path));

  async function share(path: string, apart: readonly string[]): Promise<void> {
    const mirrored = pathInCopy(roots, path);
    const [found, taken] = await Promise.all([lstat(path), lstat(mirrored).catch(() => null)]);
    if (edited.includes(path) || (taken && !(taken.isDirectory() && found.isDirectory()))) return;
    if (found.isSymbolicLink()) return copyLink(roots, path);
    if (!found.isDirectory()) return found.isFile() ? cloneFile(path, mirrored) : undefined;
    if (!taken && !holdsPackages(path) && !apart.some((each) => encloses(path, each))) {
      return makeLink(path, mirrored, path);
    }
    await mkdir(mirrored, { recursive: true });
    for (const name of await readdir(path)) if (!caches.test(name)) await share(join(path, name), apart);
  }

  for (const link of links) {
    const path = join(roots.original, link);
    const parent = pathInCopy(roots, dirname(path));
    await mkdir(parent, { recursive: true });
    if ((await realpath(parent)) !== parent) continue;
    // Composer's autoloader finds the project from its own real path, so its folder is copied.
    if (existsSync(join(path, 'composer', 'autoload_real.php'))) {
      const options = {
        recursive: true,
        force: false,
        verbatimSymlinks: true,
        mode: constants.COPYFILE_FICLONE,
      };
      await cp(path, pathInCopy(roots, path), options);
    } else await share(path, [...edited, ...(await linksLeadingBack(roots, path))]);
  }
}
