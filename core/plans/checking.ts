import { setTimeout as pause } from 'node:timers/promises';
import { tryLockFile } from '../git/lock';
import type { Repository } from '../git/repository';
import { removeStored } from '../journal/store';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { type StoredPlan, updateStoredPlan } from './stored-plan';

/** `isBeingChecked` also takes the lock for an instant, so one failed attempt proves nothing. */
const tries = 8;
const retryMs = 25;

const lockName = (id: string) => `${id}.lock`;

/** Whether a process that is still alive is running a plan's checks. */
export function isBeingChecked(repository: Repository, { id, checking }: StoredPlan): boolean {
  if (!checking) return false;
  const free = tryLockFile(repository, ['plans'], lockName(id));
  free?.close();
  return !free;
}

/** Marks a plan as running while `work` checks it. This takes the plan's own lock, so other writes can go on. */
export async function whileChecking<T>(
  repository: Repository,
  id: string,
  work: () => Promise<T>,
): Promise<T> {
  for (let attempt = 0; attempt < tries; attempt++) {
    const held = tryLockFile(repository, ['plans'], lockName(id));
    if (!held) {
      await pause(retryMs);
      continue;
    }
    try {
      await updateStoredPlan(repository, id, { checking: true });
      return await work();
    } finally {
      await updateStoredPlan(repository, id, { checking: false }).finally(() => held.close());
      removeStored(repository, 'plans', [lockName(id)]);
    }
  }
  throw new Refusal(
    'busy',
    msg`Plan ${id} is being checked already.`,
    msg`Wait for it, or cancel it where it runs.`,
  );
}
