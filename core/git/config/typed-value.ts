import type { Repository } from '../repository';
import { readText } from '../run';

/** One setting as Git itself reads it, or `null` if it is not set. A `path` has its `~` expanded. */
export async function readTypedValue(repository: Repository, type: 'bool' | 'path', key: string) {
  return (await readText(repository, ['config', `--type=${type}`, '--get', key], { expect: [1] })) || null;
}

export async function readFlag(repository: Repository, key: string): Promise<boolean | null> {
  const value = await readTypedValue(repository, 'bool', key);
  return value === null ? null : value === 'true';
}
