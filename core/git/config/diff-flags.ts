import { type ConfigEntry, configValue, isOff } from '../formats/config-entry';
import type { Repository } from '../repository';
import { findConfiguredFile } from './cached';

type Config = readonly ConfigEntry[];

function flagFor(config: Config, key: string, flag: string): string[] {
  const value = configValue(config, key);
  return value ? [`${flag}=${value}`] : [];
}

function renameFlag(config: Config): '-M' | '-C' | '--no-renames' {
  const value = configValue(config, 'diff.renames');
  if (isOff(value)) return '--no-renames';
  return /^cop(?:y|ies)$/i.test(value ?? '') ? '-C' : '-M';
}

/**
 * Flags for the settings that choose and order a diff's files. `git diff` reads those settings, and plumbing
 * does not.
 */
export function listingFlags(repository: Repository, config: Config): string[] {
  const order = findConfiguredFile(repository, configValue(config, 'diff.orderfile'));
  return [
    renameFlag(config),
    ...flagFor(config, 'diff.ignoresubmodules', '--ignore-submodules'),
    ...(order ? [`-O${order}`] : []),
  ];
}

/** The flag for `diff.algorithm`, which decides which lines count as changed. */
export function algorithmFlags(config: Config): string[] {
  return flagFor(config, 'diff.algorithm', '--diff-algorithm');
}

/** Flags for the settings that group lines into hunks, unless the caller has its own amount of context. */
export function contextFlags(config: Config, context: number | undefined): string[] {
  if (context !== undefined) return [`--unified=${context}`];
  return [
    `--unified=${configValue(config, 'diff.context') ?? 3}`,
    ...flagFor(config, 'diff.interhunkcontext', '--inter-hunk-context'),
  ];
}
