import { homedir } from 'node:os';
import { join } from 'node:path';
import { GitConfigManager } from 'isomorphic-git/managers';
import { userGitFolder } from '../files/home';
import type { ConfigEntry } from '../formats/config-entry';
import type { Repository } from '../repository';
import { readLines } from './access';

interface ParsedLine {
  path: string;
  name: string | null;
  value: string | null;
}

async function readEntries(file: string, scope: string): Promise<ConfigEntry[]> {
  // The library reads only a repository's own file, by that name.
  const fs = { read: async () => (await readLines(file)).join('\n') };
  const lines: ParsedLine[] = (await GitConfigManager.get({ fs, gitdir: '' })).parsedConfig;
  return lines.flatMap(({ path, name, value }) =>
    name ? [{ scope, key: path, value: value ?? 'true' }] : [],
  );
}

/** The user's and the repository's configuration, without what they include. */
export async function listConfig({ commonDir }: Pick<Repository, 'commonDir'>): Promise<ConfigEntry[]> {
  const files = await Promise.all([
    readEntries(join(userGitFolder(), 'config'), 'global'),
    readEntries(join(homedir(), '.gitconfig'), 'global'),
    readEntries(join(commonDir, 'config'), 'local'),
  ]);
  return files.flat();
}

/** The value in force for each key. */
export type Config = ReadonlyMap<string, string>;

export async function readConfig(repository: Pick<Repository, 'commonDir'>): Promise<Config> {
  return new Map((await listConfig(repository)).map(({ key, value }) => [key, value]));
}

export function readFlag(config: Config, key: string, otherwise: boolean): boolean {
  return /^(?:true|yes|on|1)$/i.test(config.get(key) ?? String(otherwise));
}
