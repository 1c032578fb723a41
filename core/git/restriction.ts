import type { ConfiguredProgram } from '../schemas/git';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { listCheckouts, orNothing, uninspectable } from './checkouts';
import { isFromRepository } from './config-entry';
import { withDormantSubmodules } from './dormant-submodules';
import { needsGit } from './missing';
import { readCheckoutConfig } from './own-config';
import { programsAmong } from './programs';
import type { ConfiguredCheckout, GitFolder, Repository } from './repository';

/** Reads the configuration of a repository and its submodules, with the programs that it has reads and fetches run. */
export async function inspectConfiguration(repository: Repository) {
  const programs = new Map<string, ConfiguredProgram>();
  const checkouts: ConfiguredCheckout[] = [];
  for await (const { checkout, ...place } of withDormantSubmodules(listCheckouts(repository), repository)) {
    const { path } = place;
    const config = (await readCheckoutConfig(checkout).catch(path ? orNothing : undefined)) ?? [];
    checkouts.push({ ...checkout, ...place, config });
    const own = config.filter(isFromRepository);
    const named = programsAmong(own);
    const hooks = own.filter(({ key }) => key.startsWith('hook.'));
    const garbled = [...named, ...hooks].find(({ key }) => key.includes('\uFFFD'));
    if (garbled) throw uninspectable(garbled.key);
    for (const program of named) {
      const placed = path ? { ...program, submodule: path } : program;
      programs.set(JSON.stringify(placed), placed);
    }
  }
  return { checkouts, untrusted: [...programs.values()] };
}

/** Why the repository may only be read, if that is so. */
export function whyReadOnly({ untrusted, withoutGit }: GitFolder): Refusal | undefined {
  if (withoutGit) return needsGit(withoutGit);
  const keys = new Set(untrusted.filter(({ runsOn }) => runsOn === 'read').map(({ key }) => key));
  if (keys.size === 0) return undefined;
  return new Refusal(
    'untrusted',
    msg`This repository's own configuration names programs that you have not trusted: ${[...keys].join(', ')}.`,
    msg`Review them in the window, or with "gitmanager trust". Until then the repository is read-only.`,
  );
}

/** Why no remote may be contacted, if that is so. */
export function whyOffline({ untrusted }: GitFolder): Refusal | undefined {
  if (untrusted.length === 0) return undefined;
  const keys = untrusted.map(({ key }) => key).join(', ');
  return new Refusal(
    'untrusted',
    msg`This repository's own configuration names programs that you have not trusted: ${keys}.`,
    msg`Review them in the window, or with "gitmanager trust". Until then no remote is contacted.`,
  );
}
