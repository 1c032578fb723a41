import * as git from '../git/remotes/remote';
import type { RemoteUrl } from '../git/remotes/remote-url';
import type { Repository } from '../git/repository';
import { type RepositoryState, readRepositoryState } from '../journal/repository-state';
import { transact } from '../journal/transact';
import type { Scope } from '../journal/transaction';
import { withJournal } from '../journal/with-journal';
import { msg } from '../schemas/message';

/**
 * Returns the scope of renaming or removing a remote: its remote-tracking branches, and the settings that name it.
 */
function scopeOf({ refs, symbolic }: RepositoryState, name: string, newName: string | null): Scope {
  const config = ['branch', 'remote.pushdefault', `remote.${name}`, `remote.${newName ?? name}`];
  const moves = new Map<string, string | null | undefined>();
  const prefix = `refs/remotes/${name}/`;
  for (const ref of newName === name
    ? []
    : [...refs.keys(), ...symbolic.keys()].filter((each) => each.startsWith(prefix))) {
    moves.set(ref, symbolic.has(ref) ? undefined : null);
    if (newName !== null) moves.set(`refs/remotes/${newName}/${ref.slice(prefix.length)}`, refs.get(ref));
  }
  return { commands: ['remote'], config, refs: moves };
}

export function addRemote(repository: Repository, name: string, address: RemoteUrl): Promise<void> {
  const intent = { summary: msg`Add remote ${name}`, config: [`remote.${name}`] };
  return transact(repository, intent, (lock) => git.addRemote(lock, name, address));
}

/** Renames a remote, and changes its address if one is given. */
export function editRemote(
  repository: Repository,
  name: string,
  newName: string,
  address: RemoteUrl | null,
): Promise<void> {
  return withJournal(repository, async (lock) => {
    const state = await readRepositoryState(repository, undefined, 'index');
    await git.findRemote(repository, name);
    if (newName !== name) await git.requireFreeRemoteName(repository, newName);
    const intent = { summary: msg`Edit remote ${name}`, state, ...scopeOf(state, name, newName) };
    await transact(lock, intent, () => git.editRemote(lock, name, newName, address));
  });
}

export function removeRemote(repository: Repository, name: string): Promise<void> {
  return withJournal(repository, async (lock) => {
    const state = await readRepositoryState(repository, undefined, 'index');
    await transact(lock, { summary: msg`Remove remote ${name}`, state, ...scopeOf(state, name, null) }, () =>
      git.removeRemote(lock, name),
    );
  });
}
