/* A stored plan says what was proposed. Its state comes from its journal entry, or from rehearsing it again. */
import { fileStamp } from '../git/files/stamp';
import { filterUnseenPrograms } from '../git/programs/require-seen';
import { listPossiblePrograms } from '../git/programs/run-by-commands';
import type { Repository } from '../git/repository';
import { Disk, withoutBlocking } from '../journal/disk';
import {
  createUndoneTest,
  type Entry,
  hasUnconfirmedPush,
  isInThisWorktree,
  isPushing,
  isRunning,
  readEntry,
  worktreeKey,
} from '../journal/entries';
import { refreshJournal } from '../journal/refresh';
import {
  changedPaths,
  type RepositoryContext,
  type RepositoryState,
  readRepositoryState,
} from '../journal/repository-state';
import { describeStop } from '../journal/stop';
import { versionOf } from '../journal/store';
import { msg } from '../schemas/message';
import type { Card, Plan } from '../schemas/plan';
import { Refusal } from '../schemas/refusal';
import { preparePlan } from './card';
import { isBeingChecked } from './checking';
import { traitsOf } from './operations/table';
import { isAsProposed, type StoredPlan, stalePlan } from './stored-plan';

const mostCardsCached = 500;

/** The window lists the plans whenever a file changes, and most changes do not affect a card. */
const cachedCards = new Map<string, { card: Card; files: readonly string[]; fingerprint: string }>();

export function headKey({ head }: RepositoryState): string {
  return `${head.ref} ${head.commit}`;
}

/** Converts a stored plan to the form that callers see, without checking its state. */
export function toPlan({ card, operation, ...stored }: StoredPlan): Plan {
  const { head: _head, worktreeKey: _key, edit: _edit, checking: _checking, ...rest } = stored;
  const { cardFormat: _format, leftBehind: _leftBehind, ...plan } = rest;
  const shown = operation.kind === 'edit' ? { kind: operation.kind, summary: operation.summary } : operation;
  return { ...plan, operation: shown, ...card, stop: null };
}

/** One reading of the repository, which serves every plan of a list. */
interface Reading extends RepositoryContext {
  /** A hash of what every card is computed from. */
  version: string;
}

async function stampsOf({ repository, signal }: RepositoryContext, files: readonly string[]) {
  const disk = new Disk(repository.root);
  const stamps: string[] = [];
  for await (const path of withoutBlocking(files, signal)) stamps.push(fileStamp(disk.stat(path)));
  return stamps;
}

async function takeReading(context: RepositoryContext): Promise<Reading> {
  const { repository, state } = context;
  const stamps = await stampsOf(context, [...changedPaths(state), 'gitmanager.yaml']);
  const programs = listPossiblePrograms(repository, state.config);
  const unseen = filterUnseenPrograms(repository, programs).length;
  return { ...context, version: versionOf([state, repository.untrusted, stamps, programs, unseen]) };
}

/** Hashes what a card is computed from, so that a cached card can be checked without a rehearsal. */
async function fingerprintInputs(reading: Reading, files: readonly string[]): Promise<string> {
  return versionOf([reading.version, await stampsOf(reading, files)]);
}

async function currentCard(context: Reading, { id, operation }: StoredPlan): Promise<Card> {
  const key = versionOf([context.repository.root, id, operation]);
  const cached = cachedCards.get(key);
  if (cached && cached.fingerprint === (await fingerprintInputs(context, cached.files))) return cached.card;
  const { card, scope } = await preparePlan(context, operation);
  if (!traitsOf(operation).dependsOnUntrackedFiles) {
    if (cachedCards.size >= mostCardsCached) cachedCards.clear();
    cachedCards.set(key, {
      card,
      files: scope.files ?? [],
      fingerprint: await fingerprintInputs(context, scope.files ?? []),
    });
  }
  return card;
}

/** Gives a pending plan a freshly computed card, or marks it stale. The stored card could have been tampered with. */
async function toCurrentPendingPlan(context: Reading, stored: StoredPlan): Promise<Plan> {
  const stale = (cause: Refusal): Plan => ({ ...toPlan(stored), state: 'stale', failure: cause.toJSON() });
  if (stored.worktreeKey !== worktreeKey(context.repository) || stored.head !== headKey(context.state))
    return stale(stalePlan());
  try {
    const card = await currentCard(context, stored);
    return isAsProposed(context.repository, stored, card)
      ? { ...toPlan(stored), ...card, entry: null }
      : stale(stalePlan());
  } catch (error) {
    context.signal?.throwIfAborted();
    return stale(Refusal.from(error));
  }
}

function unconfirmedPush(): Refusal {
  return new Refusal(
    'push_rejected',
    msg`The local part is done, but the push was interrupted or never began.`,
    msg`Fetch, and push what the remote still lacks.`,
  );
}

function worktreeRemoved({ id, worktree }: Entry): Refusal {
  return new Refusal(
    'not_found',
    msg`The working tree ${worktree} was removed before this plan ended.`,
    msg`Its uncommitted work is in journal entry ${id}. Take the files out in the window, or with "gitmanager journal files" and "gitmanager journal take".`,
  );
}

/** Returns each stored plan with its present state. */
export async function toCurrentPlans(
  repository: Repository,
  plans: readonly StoredPlan[],
  signal?: AbortSignal,
): Promise<Plan[]> {
  if (plans.length === 0) return [];
  const interrupted = await refreshJournal(repository);
  const isUndone = createUndoneTest(repository);
  let reading: Promise<Reading> | undefined;
  const read = () => {
    reading ??= readRepositoryState(repository, signal).then((state) =>
      takeReading({ repository, state, signal }),
    );
    return reading;
  };

  async function stateFromEntry(plan: Plan, entry: Entry): Promise<Pick<Plan, 'state'> & Partial<Plan>> {
    if (interrupted.has(entry.id))
      return { state: 'paused', stop: { reason: 'interrupted', commit: null, paths: [] } };
    if (entry.state === 'paused') {
      return {
        state: 'paused',
        stop: isInThisWorktree(repository, entry)
          ? await describeStop(repository, entry, (await read()).state)
          : null,
      };
    }
    if (isRunning(entry) || isPushing(entry)) return { state: 'running' };
    if (entry.state === 'aborted' || (isUndone(entry) && entry.state !== 'failed'))
      return { state: 'undone' };
    if (entry.lostWorktree) return { state: 'failed', failure: worktreeRemoved(entry).toJSON() };
    if (hasUnconfirmedPush(entry))
      return { state: 'failed', failure: plan.failure ?? unconfirmedPush().toJSON() };
    return { state: entry.state === 'failed' || plan.failure ? 'failed' : 'done' };
  }

  const current: Plan[] = [];
  for (const stored of plans) {
    const plan = toPlan(stored);
    const entry = readEntry(repository, stored.entry);
    const afterwards = {
      conflictedWork: entry?.conflictedWork ?? [],
      failure: plan.failure ?? stored.leftBehind ?? null,
    };
    if (entry) current.push({ ...plan, ...afterwards, ...(await stateFromEntry(plan, entry)) });
    else if (stored.state !== 'pending') current.push({ ...plan, entry: null });
    else if (isBeingChecked(repository, stored)) current.push({ ...plan, state: 'running', entry: null });
    else current.push(await toCurrentPendingPlan(await read(), stored));
  }
  return current;
}
