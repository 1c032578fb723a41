import type { ConfiguredProgram } from '../../schemas/git';
import { isFromRepository } from '../formats/config-entry';
import { findConfiguredPrograms } from '../programs/read-settings';
import type { ConfiguredCheckout, Repository } from '../repository';
import { readCheckoutConfig } from './checkout-config';
import { listCheckouts, nullIfGitFailed, uninspectableName } from './checkouts';
import { withUnpopulatedSubmodules } from './unpopulated-submodules';

/**
 * Reads the configuration of a repository and its submodules, and finds the programs in it that reads and
 * fetches run.
 */
export async function inspectConfiguration(repository: Repository) {
  const programs = new Map<string, ConfiguredProgram>();
  const checkouts: ConfiguredCheckout[] = [];
  for await (const { checkout, ...place } of withUnpopulatedSubmodules(
    listCheckouts(repository),
    repository,
  )) {
    const { path } = place;
    const config = (await readCheckoutConfig(checkout).catch(path ? nullIfGitFailed : undefined)) ?? [];
    checkouts.push({ ...checkout, ...place, config });
    const own = config.filter(isFromRepository);
    const named = findConfiguredPrograms(own);
    const hooks = own.filter(({ key }) => key.startsWith('hook.'));
    const garbled = [...named, ...hooks].find(({ key }) => key.includes('\uFFFD'));
    if (garbled) throw uninspectableName(garbled.key);
    for (const program of named) {
      const placed = path ? { ...program, submodule: path } : program;
      programs.set(JSON.stringify(placed), placed);
    }
  }
  return { checkouts, untrusted: [...programs.values()] };
}
