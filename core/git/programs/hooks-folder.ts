import { join, resolve } from 'node:path';
import { expandHome } from '../files/home';
import { type ConfigEntry, configValue } from '../formats/config-entry';
import type { Repository } from '../repository';

/** Where Git looks for this working tree's hooks. It may not exist. */
export function hooksFolder(
  { root, commonDir }: Pick<Repository, 'root' | 'commonDir'>,
  config: readonly ConfigEntry[],
): string {
  const configured = configValue(config, 'core.hookspath');
  return configured ? resolve(root, expandHome(configured)) : join(commonDir, 'hooks');
}
