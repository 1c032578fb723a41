import type { Repository } from '../repository';
import { readText } from '../run';
import { readCachedConfig } from './cached';

/** One setting as Git itself reads it, or `null` if it is not set. A `path` has its `~` expanded. */
export async function readTypedValue(repository: Repository, type: 'bool' | 'path', key: string) {
  // The cached entries are those of files. Git takes more from the environment.
  const isSet = (await readCachedConfig(repository)).some(
    (entry) => entry.key.toLowerCase() === key.toLowerCase(),
  );
  if (!isSet && !process.env.GIT_CONFIG_COUNT) return null;
  return (await readText(repository, ['config', `--type=${type}`, '--get', key], { expect: [1] })) || null;
}

export async function readFlag(repository: Repository, key: string): Promise<boolean | null> {
  const value = await readTypedValue(repository, 'bool', key);
  return value === null ? null : value === 'true';
}
