import { existsSync } from 'node:fs';
import { realpath } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { msg } from '../../schemas/message';
import { needsGit } from '../missing';
import { readLines } from './access';
import { readConfig } from './config';

/** The working tree and Git directories of the repository whose working tree is exactly `root`, or `null`. */
export async function findCheckoutAt(root: string) {
  const [pointer] = await readLines(join(root, '.git'));
  const named = resolve(root, pointer?.replace(/^gitdir: /, '') ?? '.git');
  if (!existsSync(join(named, 'HEAD'))) return null;
  const gitDir = await realpath(named);
  const [common = '.'] = await readLines(join(gitDir, 'commondir'));
  const folders = { root, gitDir, commonDir: await realpath(resolve(gitDir, common)) };

  const config = await readConfig(folders);
  if (config.get('extensions.objectformat') === 'sha256') {
    throw needsGit(msg`${root} has SHA-256 ids, which cannot be read without Git 2.38 or later.`);
  }
  if (config.get('extensions.refstorage')?.startsWith('reftable')) {
    throw needsGit(msg`${root} keeps its branches in a reftable, which only Git 2.45 or later can read.`);
  }
  return folders;
}

/** The same for the repository that holds a folder, or `null`. */
export async function findCheckout(folder: string) {
  for (let root = await realpath(folder); ; root = dirname(root)) {
    if (existsSync(join(root, '.git'))) return findCheckoutAt(root);
    if (root === dirname(root)) return null;
  }
}
