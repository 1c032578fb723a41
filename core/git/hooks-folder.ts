import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { type ConfigEntry, configValue } from './config';
import type { Repository } from './repository';

/** Where Git looks for this working tree's hooks. It may not exist. */
export function hooksFolder({ root, commonDir }: Repository, config: readonly ConfigEntry[]): string {
  const configured = configValue(config, 'core.hookspath')?.replace(/^~(?=\/)/, homedir());
  return configured ? resolve(root, configured) : join(commonDir, 'hooks');
}
