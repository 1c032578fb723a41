import { msg } from '../schemas/message';
import type { Remote } from '../schemas/network';
import { Refusal } from '../schemas/refusal';
import { listConfig } from './config';
import { redactUrls } from './redact';
import type { GitFolder } from './repository';

const localDestination = /:(?:refs\/(?:\*|heads\/|tags\/)|(?!refs\/).)/;

export async function listRemotes(folder: GitFolder, signal?: AbortSignal): Promise<Remote[]> {
  const config = await listConfig(folder, signal);
  const remotes = new Map<string, Remote>();
  for (const { key, value } of config) {
    const name = /^remote\.(.+)\.url$/s.exec(key)?.[1];
    if (name === undefined || remotes.has(name)) continue;
    const overwritesLocalRefs = config.some(
      (entry) => entry.key === `remote.${name}.fetch` && localDestination.test(entry.value),
    );
    remotes.set(name, { name, url: redactUrls(value), overwritesLocalRefs });
  }
  return [...remotes.values()];
}

/** Git takes a name that it does not know for a path or an address, so only a configured one may reach it. */
export async function findRemote(folder: GitFolder, name: string): Promise<Remote> {
  const remote = (await listRemotes(folder)).find((candidate) => candidate.name === name);
  if (remote) return remote;
  throw new Refusal('not_found', msg`There is no remote named ${name}.`, msg`Add it, or choose another.`);
}
