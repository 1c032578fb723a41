import { hash } from 'node:crypto';
import { join } from 'node:path';
import { z } from 'zod';
import { locateRepository } from '../git/locate';
import type { Repository } from '../git/repository';
import { listConfiguredPrograms } from '../git/restriction';
import { requireSupportedGit } from '../git/version';
import type { ConfiguredProgram } from '../schemas/git';
import { repositoryFolder } from './home';
import { storedFile } from './stored-file';

const format = { version: 1, schema: z.object({ programs: z.array(z.string()) }), initial: { programs: [] } };

export function trustPath(repository: Repository): string {
  return join(repositoryFolder(repository), 'trust.json');
}

function trustFile(repository: Repository) {
  return storedFile(trustPath(repository), format);
}

/** A hash, since a credential helper's command can hold a password. */
function fingerprint({ key, value, submodule }: ConfiguredProgram): string {
  return hash('sha256', [key, value, ...(submodule ? [submodule] : [])].join('\0'));
}

function withoutTrusted(repository: Repository, programs: readonly ConfiguredProgram[]): Repository {
  const trusted = new Set(programs.length > 0 ? trustFile(repository).read().programs : []);
  return { ...repository, untrusted: programs.filter((program) => !trusted.has(fingerprint(program))) };
}

/** Opens the repository that holds a path, with the programs that the user has trusted switched on. */
export async function openRepository(path: string): Promise<Repository> {
  const repository = await locateRepository(path);
  return withoutTrusted(repository, repository.untrusted);
}

/** The repository as its configuration, the user's trust and the installed Git stand now. */
export async function refreshTrust(repository: Repository): Promise<Repository> {
  if (repository.withoutGit) {
    return (await requireSupportedGit().catch(() => null)) ? openRepository(repository.root) : repository;
  }
  return withoutTrusted(repository, await listConfiguredPrograms(repository));
}

/** Trusts exactly the programs that the user was shown. Trust in one lapses when its command changes. */
export function trustPrograms(repository: Repository, shown: readonly ConfiguredProgram[]): void {
  trustFile(repository).update(({ programs }) => ({
    programs: [...new Set([...programs, ...shown.map(fingerprint)])],
  }));
}
