import type { ConfiguredProgram } from '../schemas/git';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { listCheckouts, uninspectable } from './checkouts';
import { needsGit } from './missing';
import { readOwnConfig } from './own-config';
import { programsAmong } from './programs';
import type { GitFolder, Repository } from './repository';

/** The programs that the configuration of a repository, or of one of its submodules, would have Git run. */
export async function listConfiguredPrograms(repository: Repository): Promise<ConfiguredProgram[]> {
  const programs = new Map<string, ConfiguredProgram>();
  for await (const { path, checkout } of listCheckouts(repository)) {
    for (const program of programsAmong(await readOwnConfig(checkout))) {
      if (program.key.includes('\uFFFD')) throw uninspectable(program.key);
      const placed = path ? { ...program, submodule: path } : program;
      programs.set(JSON.stringify(placed), placed);
    }
  }
  return [...programs.values()];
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
