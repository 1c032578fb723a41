import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { expandHome } from '../files/home';
import { type ConfigEntry, configValue, isConditional, isOff } from '../formats/config-entry';
import type { Repository } from '../repository';
import { readCheckoutConfig } from './checkout-config';

/** The configuration in force. It is cached until one of its files changes, so most calls start no Git. */
export async function readCachedConfig({ root, gitDir, commonDir }: Repository): Promise<ConfigEntry[]> {
  return (await readCheckoutConfig({ root, gitDir, commonDir })).filter((entry) => !isConditional(entry));
}

/** Whether `status.showUntrackedFiles` is off, as it often is for a repository in a home folder. */
export function hidesUntracked(config: readonly ConfigEntry[]): boolean {
  return isOff(configValue(config, 'status.showuntrackedfiles'));
}

/** The file that a setting names, or `null` if there is none. */
export function findConfiguredFile({ root }: Repository, value: string | undefined): string | null {
  if (!value) return null;
  const path = resolve(root, expandHome(value.replace(/^:\(optional\)/, '')));
  try {
    return statSync(path).isFile() ? path : null;
  } catch {
    return null;
  }
}
