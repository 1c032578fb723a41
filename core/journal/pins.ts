import type { WriteLock } from '../git/lock';
import { readText } from '../git/run';
import { updateRefs } from '../git/update-ref';

const namespace = 'refs/gitmanager/keep';
/** Reading the journal can move these refs, and a read runs no hook. */
const withoutHooks = { withoutHooks: true };

function refFor(pin: string): string {
  return `${namespace}/${pin.replace('^1', '-base')}`;
}

/** Keeps commits from `git gc`. Never pin uncommitted content: `git push --mirror` publishes every ref. */
export function pin(lock: WriteLock, pins: readonly string[]): Promise<void> {
  return updateRefs(
    lock,
    pins.map((to) => ({ name: refFor(to), to })),
    'gitmanager: keep',
    withoutHooks,
  );
}

export async function unpinAllBut(lock: WriteLock, pins: readonly string[]): Promise<void> {
  const wanted = new Set(pins.map(refFor));
  const names = (await readText(lock.repository, ['for-each-ref', '--format=%(refname)', namespace])).split(
    '\n',
  );
  const unwanted = names.filter((name) => name && !wanted.has(name));
  await updateRefs(
    lock,
    unwanted.map((name) => ({ name, to: null })),
    'gitmanager: forget',
    withoutHooks,
  );
}
