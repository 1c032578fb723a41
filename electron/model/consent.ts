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

/** Whether the user has agreed to send this repository's content to this endpoint. */
export function hasConsent(repository: Repository, { url, fromEnvironment }: Endpoint): boolean {
  return fromEnvironment || consentFile(repository).read().endpoints.includes(url);
}

export function setConsent(repository: Repository, url: string, given: boolean): void {
  consentFile(repository).update(({ endpoints }) => ({
    endpoints: [...endpoints.filter((other) => other !== url), ...(given ? [url] : [])],
  }));
}
