import { hash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { inspectConfiguration } from '../git/config/inspect';
import { locateRepository } from '../git/locate';
import type { Repository } from '../git/repository';
import { requireSupportedGit } from '../git/version';
import type { ConfiguredProgram, WriteProgram } from '../schemas/git';
import { homeFolder, repositoryFolder } from './home';
import { storedFile } from './stored-file';

const format = { version: 1, schema: z.object({ programs: z.array(z.string()) }), initial: { programs: [] } };

export function trustPath(repository: Repository): string {
  return join(repositoryFolder(repository), 'trust.json');
}

function trustFile(repository: Repository) {
  return storedFile(trustPath(repository), format);
}

/** Only a hash is stored, since a credential helper's command can hold a password. */
function fingerprint({ key, value, submodule }: ConfiguredProgram): string {
  return hash('sha256', [key, value, ...(submodule ? [submodule] : [])].join('\0'));
}

/** All repositories share this folder, so a submodule's hook counts as seen whichever repository showed it. */
function seenFolder(): string {
  return join(homeFolder(), 'seen-hooks');
}

function withTrust(repository: Repository): Repository {
  const trusted = new Set(repository.untrusted.length > 0 ? trustFile(repository).read().programs : []);
  const untrusted = repository.untrusted.filter((program) => !trusted.has(fingerprint(program)));
  return { ...repository, untrusted, seenFolder: seenFolder() };
}

/** Opens the repository that holds a path, with the programs that the user has trusted switched on. */
export async function openRepository(path: string): Promise<Repository> {
  return withTrust(await locateRepository(path));
}

/** Reads the repository's configuration and the user's trust again, and notices if Git has been installed since. */
export async function refreshTrust(repository: Repository): Promise<Repository> {
  if (repository.withoutGit) {
    return (await requireSupportedGit().catch(() => null)) ? openRepository(repository.root) : repository;
  }
  return withTrust({ ...repository, ...(await inspectConfiguration(repository)) });
}

/** Trusts exactly the programs that the user was shown. Trust in one lapses when its command changes. */
export function trustPrograms(repository: Repository, shown: readonly ConfiguredProgram[]): void {
  trustFile(repository).update(({ programs }) => ({
    programs: [...new Set([...programs, ...shown.map(fingerprint)])],
  }));
}

/** Records that a person was shown these hooks and programs and let them run. It lapses for one that changes. */
export function markSeen(shown: readonly WriteProgram[]): void {
  for (const { isUsers, fingerprint: name } of shown) {
    if (isUsers) continue;
    mkdirSync(seenFolder(), { recursive: true, mode: 0o700 });
    writeFileSync(join(seenFolder(), name), '');
  }
}
