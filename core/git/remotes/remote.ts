import { msg } from '../../schemas/message';
import type { Remote } from '../../schemas/network';
import { Refusal } from '../../schemas/refusal';
import { isValidRefName } from '../commands/check-ref-format';
import { listConfig } from '../config/list';
import { type ConfigEntry, configValue, isOn } from '../formats/config-entry';
import { redactAddress } from '../formats/url';
import type { WriteLock } from '../lock';
import type { GitFolder } from '../repository';
import { writeGit } from '../run';
import type { RemoteUrl } from './remote-url';

const localDestination = /:(?:refs\/(?:\*|heads\/|tags\/)|(?!refs\/).)/;

/** Whether a setting is a fetch refspec that writes to local branches or tags. */
export function writesLocalRefs({ key, value }: ConfigEntry): boolean {
  return /^remote\..+\.fetch$/s.test(key) && localDestination.test(value);
}

export async function listRemotes(folder: GitFolder, signal?: AbortSignal): Promise<Remote[]> {
  const config = await listConfig(folder, signal);
  const remotes = new Map<string, Remote>();
  for (const { key, value } of config) {
    const name = /^remote\.(.+)\.url$/s.exec(key)?.[1];
    if (name === undefined || remotes.has(name)) continue;
    const own = config.filter((entry) => entry.key.slice(0, entry.key.lastIndexOf('.')) === `remote.${name}`);
    const skipFetchAll = isOn(
      own.findLast((entry) => /\.skip(?:fetchall|defaultupdate)$/.test(entry.key))?.value,
    );
    remotes.set(name, {
      name,
      url: redactAddress(value),
      overwritesLocalRefs: own.some(writesLocalRefs),
      skipFetchAll,
      inEveryFetch: !skipFetchAll && isOn(configValue(config, 'fetch.all')),
    });
  }
  return [...remotes.values()];
}

/** Finds a configured remote, or refuses. Git would take an unknown name for a path or an address. */
export async function findRemote(folder: GitFolder, name: string): Promise<Remote> {
  const remote = (await listRemotes(folder)).find((candidate) => candidate.name === name);
  if (remote) return remote;
  throw new Refusal('not_found', msg`There is no remote named ${name}.`, msg`Add it, or choose another.`);
}

export async function requireFreeRemoteName(folder: GitFolder, name: string): Promise<void> {
  if (name.startsWith('-') || !(await isValidRefName(folder, `refs/remotes/${name}/branch`))) {
    throw new Refusal(
      'invalid_argument',
      msg`${JSON.stringify(name)} cannot be the name of a remote.`,
      msg`Use letters, digits and dashes, with no spaces.`,
    );
  }
  if ((await listRemotes(folder)).some((remote) => remote.name === name)) {
    throw new Refusal(
      'invalid_argument',
      msg`There is a remote named ${name} already.`,
      msg`Choose another name.`,
    );
  }
}

export async function addRemote(lock: WriteLock, name: string, { url }: RemoteUrl): Promise<void> {
  await requireFreeRemoteName(lock.repository, name);
  await writeGit(lock, ['remote', 'add', '--', name, url]);
}

/** Renames a remote, with its tracking branches, and gives it another address if there is one. */
export async function editRemote(
  lock: WriteLock,
  name: string,
  newName: string,
  address: RemoteUrl | null,
): Promise<void> {
  if (newName !== name) await writeGit(lock, ['remote', 'rename', '--', name, newName]);
  if (address) await writeGit(lock, ['remote', 'set-url', '--', newName, address.url]);
}

export async function removeRemote(lock: WriteLock, name: string): Promise<void> {
  await findRemote(lock.repository, name);
  await writeGit(lock, ['remote', 'remove', '--', name]);
}
