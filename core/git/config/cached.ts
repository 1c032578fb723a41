import { statSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { type ConfigEntry, configValue, isConditional, isOff } from '../formats/config-entry';
import type { Repository } from '../repository';
import { readCheckoutConfig } from './checkout-config';

/** The configuration in force. It is kept until one of its files changes, so a read can afford to ask. */
export async function readCachedConfig({ root, gitDir, commonDir }: Repository): Promise<ConfigEntry[]> {
  return (await readCheckoutConfig({ root, gitDir, commonDir })).filter((entry) => !isConditional(entry));
}

/** People turn this off in a home folder, where the untracked files are not the project's. */
export function hidesUntracked(config: readonly ConfigEntry[]): boolean {
  return isOff(configValue(config, 'status.showuntrackedfiles'));
}

/** The file that a setting names, or `null` if there is none. */
export function findConfiguredFile({ root }: Repository, value: string | undefined): string | null {
  if (!value) return null;
  const path = resolve(root, value.replace(/^:\(optional\)/, '').replace(/^~(?=\/)/, homedir()));
  try {
    return statSync(path).isFile() ? path : null;
  } catch {
    return null;
  }
}
