import { realpath, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join } from 'node:path';
import { cacheUntilChanged } from '../files/cache-until-changed';
import { expandHome, userGitFolder } from '../files/home';
import { type ConfigEntry, isFromRepository, parseEntry } from '../formats/config-entry';
import { splitRecords } from '../formats/records';
import type { Checkout } from '../repository';
import { nullIfGitFailed, readInCheckout } from './checkouts';

type EntryWithFile = ConfigEntry & { file: string };

async function listEntries(checkout: Checkout, source: readonly string[]): Promise<EntryWithFile[]> {
  const args = ['config', ...source, '--list', '--show-scope', '--show-origin', '--includes', '-z'];
  // Git would otherwise stop at a `core.worktree` that does not exist yet.
  const records = splitRecords(await readInCheckout(checkout, args, { GIT_WORK_TREE: checkout.root }));
  const entries: EntryWithFile[] = [];
  for (let index = 0; index < records.length; index += 3) {
    const [scope = '', origin = '', entry = ''] = records.slice(index, index + 3);
    if (origin.startsWith('file:'))
      entries.push({ ...parseEntry(scope, entry), file: origin.slice('file:'.length) });
  }
  return entries;
}

/**
 * The file that an entry includes. The path is joined as Git joins it, so that `..` after a link leads where
 * it leads for Git.
 */
function includedFile({ key, value, file }: EntryWithFile): string | undefined {
  if (!/^include(?:if\..*)?\.path$/s.test(key)) return undefined;
  const path = expandHome(value);
  return isAbsolute(path) ? path : `${dirname(file)}/${path}`;
}

/** Where the user's own configuration is, or would be. */
function userConfigFiles(): string[] {
  const { GIT_CONFIG_GLOBAL } = process.env;
  return GIT_CONFIG_GLOBAL
    ? [GIT_CONFIG_GLOBAL]
    : [join(homedir(), '.gitconfig'), join(userGitFolder(), 'config')];
}

/**
 * Every entry of a checkout's configuration. One of its own conditional includes counts whether or not its condition
 * holds now, since switching branches can make it hold in the middle of a plan.
 */
export const readCheckoutConfig = cacheUntilChanged(
  async (checkout: Checkout, watch): Promise<ConfigEntry[]> => {
    const { gitDir, commonDir } = checkout;
    for (const file of [join(commonDir, 'config'), join(gitDir, 'config.worktree'), ...userConfigFiles()])
      watch(file);
    let entries = await listEntries(checkout, []);
    if (entries.some(({ key }) => key.startsWith('includeif.onbranch:'))) {
      // A file has to be watched before it is read, so the entries are listed again.
      for (const name of ['HEAD', 'reftable/tables.list']) watch(join(gitDir, name));
      entries = await listEntries(checkout, []);
    }
    const read = new Set<string>();
    for (const entry of entries) {
      watch(entry.file);
      const included = includedFile(entry);
      if (!included) continue;
      watch(included);
      if (!isFromRepository(entry)) continue;
      const real = await realpath(included).catch(() => null);
      if (!entry.key.startsWith('includeif.') || !real || read.has(real) || !(await stat(real)).isFile())
        continue;
      read.add(real);
      const conditional = (await listEntries(checkout, [`--file=${included}`]).catch(nullIfGitFailed)) ?? [];
      entries.push(...conditional.map((one) => ({ ...one, scope: 'conditional' })));
    }
    return entries;
  },
);
