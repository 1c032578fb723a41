import { join } from 'node:path';
import { z } from 'zod';
import type { Repository } from '../../core/git/repository';
import type { Endpoint } from '../../core/schemas/model';
import { repositoryFolder } from '../../core/settings/home';
import { storedFile } from '../../core/settings/stored-file';

const format = {
  version: 1,
  schema: z.object({ endpoints: z.array(z.string()) }),
  initial: { endpoints: [] },
};

function consentFile(repository: Repository) {
  return storedFile(join(repositoryFolder(repository), 'consent.json'), format);
}

function entryFor({ url, forwardsTo }: Pick<Endpoint, 'url' | 'forwardsTo'>): string {
  return forwardsTo ? `${url} ${forwardsTo}` : url;
}

/** Whether the user has agreed to send this repository's content to this endpoint, and to the host that it forwards to. */
export function hasConsent(repository: Repository, endpoint: Endpoint): boolean {
  return endpoint.fromEnvironment || consentFile(repository).read().endpoints.includes(entryFor(endpoint));
}

/** Gives or withdraws consent. Withdrawing it also covers every host that the endpoint forwards to. */
export function setConsent(repository: Repository, url: string, given: boolean, forwardsTo?: string): void {
  consentFile(repository).update(({ endpoints }) => ({
    endpoints: given
      ? [...new Set([...endpoints, url, entryFor({ url, forwardsTo })])]
      : endpoints.filter((other) => other.split(' ')[0] !== url),
  }));
}
