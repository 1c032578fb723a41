import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { type ConfigEntry, configValue } from '../formats/config-entry';
import type { Repository } from '../repository';

/** A path from the configuration, with `~` expanded as Git expands it. */
export function expandHome(path: string): string {
  return path.replace(/^~(?=\/|$)/, () => homedir());
}

/** Where Git looks for this working tree's hooks. It may not exist. */
export function hooksFolder(
  { root, commonDir }: Pick<Repository, 'root' | 'commonDir'>,
  config: readonly ConfigEntry[],
): string {
  const configured = configValue(config, 'core.hookspath');
  return configured ? resolve(root, expandHome(configured)) : join(commonDir, 'hooks');
}
