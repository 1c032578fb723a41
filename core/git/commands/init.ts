import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import { listConfig } from '../config/list';
import { prepareFolder } from '../files/new-folder';
import { configValue } from '../formats/config-entry';
import { withoutLock } from '../lock';
import { writeGit } from '../run';

/** Makes a folder a repository, leaving its files as they are, and gives its path. */
export async function initRepository(path: string): Promise<string> {
  const { root, undo } = await prepareFolder(path);
  if (existsSync(join(root, '.git'))) {
    throw new Refusal(
      'invalid_argument',
      msg`${root} is a repository already.`,
      msg`Open it, or choose another folder.`,
    );
  }
  const folder = { root, untrusted: [] };
  try {
    const branch = configValue(await listConfig(folder), 'init.defaultbranch') ?? 'main';
    await writeGit(withoutLock(folder), ['init', `--initial-branch=${branch}`]);
    return root;
  } catch (error) {
    await undo();
    throw error;
  }
}
