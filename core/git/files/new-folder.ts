import { mkdir, readdir, rm, rmdir } from 'node:fs/promises';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { msg } from '../../schemas/message';
import { hasCode, Refusal } from '../../schemas/refusal';
import { expandHome } from './home';

interface NewFolder {
  root: string;
  isEmpty: boolean;
  /** Removes what has been put there since, and the folders that were made for it. */
  undo(): Promise<void>;
}

function absolutePath(typed: string): string {
  const path = expandHome(typed.trim());
  if (isAbsolute(path) && !path.includes('\0')) return resolve(path);
  throw new Refusal(
    'invalid_argument',
    msg`${typed} is not a full path.`,
    msg`Type the whole path, or choose a folder.`,
  );
}

/** Creates the folder that a person named for a new repository, unless it exists. */
export async function prepareFolder(typed: string): Promise<NewFolder> {
  const root = absolutePath(typed);
  const firstMade = await mkdir(root, { recursive: true }).catch((error) => {
    if (!hasCode(error, 'EEXIST', 'ENOTDIR', 'ENOENT', 'ENAMETOOLONG', 'EINVAL')) throw error;
    throw new Refusal(
      'invalid_argument',
      msg`A folder cannot be made at ${root}.`,
      msg`Check that no file has that name, or choose another place.`,
    );
  });
  const before = new Set(await readdir(root));
  return {
    root,
    isEmpty: before.size === 0,
    async undo() {
      for (const name of await readdir(root).catch(() => [])) {
        if (!before.has(name)) await rm(join(root, name), { recursive: true, force: true, maxRetries: 5 });
      }
      // Windows names the first with a prefix for long paths.
      const top = firstMade?.replace(/^\\\\\?\\/, '');
      for (let folder = root; top && folder.startsWith(top); folder = dirname(folder)) {
        await rmdir(folder).catch(() => {});
      }
    },
  };
}
