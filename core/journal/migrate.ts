/*
 * Version 1 kept each entry as JSON in `journal/` and `content/`, and pinned its commits under
 * `refs/gitmanager/keep/`. Nothing of it is deleted until all of it is in version 2, so a migration that is killed
 * starts over. A 0.1.0 process that is still running takes the same lock, and never reads version 2's files.
 */

import { existsSync, renameSync, rmSync } from 'node:fs';
import { link } from 'node:fs/promises';
import { join } from 'node:path';
import { z } from 'zod';
import { findObjectIds } from '../git/commands/cat-file';
import { distinctIds, listCommitIds } from '../git/commands/rev-list';
import type { WriteLock } from '../git/lock';
import type { Repository } from '../git/repository';
import { readGit, readText } from '../git/run';
import { cloneIntoStore } from './content';
import { atomically, writeMetadata } from './database';
import {
  type Entry,
  entrySchema,
  isInThisWorktree,
  nextSequence,
  readEntry,
  writeEntry,
  writeRecord,
} from './entries';
import { keepObjects, keepRecentCommits, keepRemovedCommits } from './packs';
import { type RepositoryState, readRepositoryState } from './repository-state';
import { listRetained, retain, retainOnly } from './retained-files';
import { defaultBranchTips, tagsAmong } from './snapshot';
import { documents, listStored, placeStored, storedFiles, versionOf } from './store';
import { type Change, changeSchema, rawFiles, type Snapshot, snapshotSchema } from './stored-state';

const oldFolders = ['journal', 'content'] as const;
const keepRefs = 'refs/gitmanager/keep';

const pairs = z.array(z.tuple([z.string(), z.unknown()]));
const oldState = z.looseObject({ tracking: z.array(z.tuple([z.string(), z.string().nullable()])) });
const oldEntries = documents(
  'journal',
  '.json',
  entrySchema.omit({ isWorktreeLocal: true, duringStop: true }).extend({
    pushes: entrySchema.shape.pushMode,
    push: entrySchema.shape.pushState,
    local: entrySchema.shape.isWorktreeLocal,
    during: entrySchema.shape.duringStop,
    pins: z.array(z.string().regex(/^[0-9a-f]{40,64}(?:\^1)?$/)),
  }),
);
const oldChanges = documents(
  'content',
  '.change.json',
  z.object({ before: oldState, after: oldState, kept: pairs }),
);
const oldSnapshots = documents(
  'content',
  '.snapshot.json',
  oldState.extend({
    allRefs: z.boolean(),
    refs: pairs,
    staged: pairs,
    packed: z.array(z.string()),
    stashes: z.array(z.looseObject({ id: z.string() })).nullable(),
    setAside: z.looseObject({}).nullable(),
  }),
);
const oldPlans = documents(
  'plans',
  '.json',
  z.object({
    card: z.object({ commands: z.array(z.string()) }),
    operation: z.object({
      summary: z.string().optional(),
      commits: z.array(z.union([z.string(), z.object({ message: z.string() })])).optional(),
    }),
    conflictedWork: z.array(z.string()),
  }),
);

function convertState({ tracking, ...rest }: z.infer<typeof oldState>) {
  return {
    ...rest,
    symbolic: [],
    folders: [],
    config: tracking.map(([key, value]) => [key, value === null ? [] : [value]]),
  };
}

function convertChange(repository: Repository, id: string): Change | undefined {
  const old = oldChanges.read(repository, id);
  return changeSchema.safeParse(
    old && { ...old, before: convertState(old.before), after: convertState(old.after) },
  ).data;
}

/** Converts an open entry's snapshot. Version 1 had no declared changes, so they are taken from the entry's plan. */
function convertSnapshot(repository: Repository, entry: Entry, state: RepositoryState): Snapshot | undefined {
  const old = oldSnapshots.read(repository, entry.id);
  if (!old) return undefined;
  const plan = oldPlans.read(repository, entry.plan ?? '');
  const commands = plan?.card.commands.map((command) => command.split(/\s/)[1] ?? '') ?? [];
  const messages = [
    plan?.operation.summary,
    ...(plan?.operation.commits ?? []).map((commit) =>
      typeof commit === 'string' ? undefined : commit.message,
    ),
  ];
  const movesHead =
    isInThisWorktree(repository, entry) && (commands.includes('switch') || entry.undoes.length > 0);
  const declared = {
    ...{ commands, refs: [], resumedAt: [], config: [], ...(movesHead && { head: state.head }) },
    subjects: messages.flatMap((message) => message?.trim().split('\n', 1) ?? []),
    stashes: old.stashes?.map(({ id }) => id).filter((id) => old.packed.includes(id)) ?? [],
    staged: old.staged.map(([path]) => path),
  };
  return snapshotSchema.safeParse({
    ...{ ...convertState(old), declared, unrelatedFiles: [], changedByHooks: [], editedByOthers: [] },
    refs: old.allRefs ? [] : old.refs,
    stashes: old.stashes ?? state.stashes,
    setAside: old.setAside && { ...old.setAside, notWritten: [] },
  }).data;
}

/** Hard-links a version 1 file into `kept/`, or copies it if the disk has no hard links. */
async function linkOrCopy(repository: Repository, oldName: string, name: string): Promise<void> {
  const source = storedFiles(repository, 'content')(oldName)?.path;
  if (!source || storedFiles(repository, 'kept')(name)) return;
  await placeStored(repository, 'kept', name, (temporary) => link(source, temporary)).catch(() =>
    cloneIntoStore(repository, source, name),
  );
}

/** Packs each pinned commit that HEAD does not reach, once. Returns the owner that retains each pin's packs. */
async function packPins(repository: Repository, pins: readonly string[], state: RepositoryState) {
  const resolved = await findObjectIds(
    repository,
    pins.map((pin) => `${pin}^{commit}`),
  );
  const commits = new Map(
    pins.flatMap((pin, index) => (resolved[index] ? [[pin, resolved[index]] as const] : [])),
  );
  const [staying, defaultBranches] = [distinctIds([state.head.commit]), defaultBranchTips(state, new Map())];
  const leaving = new Set(
    await listCommitIds(repository, { tips: distinctIds(commits.values()), without: staying }),
  );
  const owners = new Map<string, string>();
  for (const [pin, commit] of commits) {
    if (!leaving.has(commit)) continue;
    owners.set(pin, `migrating:${commit}`);
    await keepRemovedCommits(repository, `migrating:${commit}`, { tips: [commit], staying, defaultBranches });
  }
  return owners;
}

async function importEntries(repository: Repository): Promise<void> {
  const oldOnes = oldEntries
    .readAll(repository)
    .filter(({ id }) => !readEntry(repository, id))
    .sort((one, other) => one.sequence - other.sequence);
  if (oldOnes.length === 0) return;
  const state = await readRepositoryState(repository, undefined, 'index');
  const pinOwners = await packPins(repository, distinctIds(oldOnes.flatMap(({ pins }) => pins)), state);
  const recent = 'migrating:recent';
  await keepRecentCommits(repository, recent, distinctIds([state.head.commit]));
  const oldPacks = Map.groupBy(
    listStored(repository, 'content').filter((name) => name.endsWith('.pack')),
    (name) => name.split('.')[0],
  );

  const converted: {
    entry: Entry;
    snapshot: Snapshot | undefined;
    change: Change | undefined;
    names: string[];
  }[] = [];
  for (const { pins, pushes, push, local, during, ...unchanged } of oldOnes) {
    const entry = {
      ...unchanged,
      pushMode: pushes,
      pushState: push,
      isWorktreeLocal: local,
      duringStop: during,
    };
    const change = convertChange(repository, entry.id);
    const snapshot = convertSnapshot(repository, entry, state);
    const blobs = [change?.kept, snapshot?.files]
      .flatMap((files) => rawFiles(files ?? new Map()))
      .map(([, { id }]) => id);
    for (const id of blobs) await linkOrCopy(repository, id, id);
    const packs = (oldPacks.get(entry.id) ?? []).map((name) => [name, `${versionOf(name)}.pack`] as const);
    for (const [oldName, name] of packs) await linkOrCopy(repository, oldName, name);
    await keepObjects(repository, entry.id, tagsAmong(change?.before.refs ?? new Map()));
    const pinned = [...pins.flatMap((pin) => pinOwners.get(pin) ?? []), recent].flatMap((owner) =>
      listRetained(repository, owner),
    );
    converted.push({
      entry,
      snapshot,
      change,
      names: [...blobs, ...packs.map(([, name]) => name), ...pinned],
    });
  }

  atomically(repository, () => {
    for (const { entry, snapshot, change, names } of converted) {
      const isEnded = entry.state === 'done' || entry.state === 'failed' || entry.state === 'aborted';
      const { work = [], untracked = [] } = (!isEnded && snapshot?.setAside) || {};
      writeEntry(repository, {
        ...entry,
        sequence: nextSequence(repository),
        // Version 1 rolled a failed run back completely.
        undoable: entry.undoable && entry.state !== 'failed',
        setAsideCount: work.length + untracked.length,
        conflictedWork: oldPlans.read(repository, entry.plan ?? '')?.conflictedWork ?? [],
      });
      writeRecord(
        repository,
        entry.id,
        isEnded ? { ...(change && { change }) } : { ...(snapshot && { snapshot }) },
      );
      retain(repository, entry.id, names);
    }
  });
  for (const owner of new Set([...pinOwners.values(), recent])) retainOnly(repository, owner, []);
}

export function needsMigration({ storeDir }: Repository): boolean {
  return oldFolders.some((folder) => existsSync(join(storeDir, folder)));
}

/** Moves a version 1 journal, or the entries that a 0.1.0 process has added since, into version 2. */
export async function migrate({ repository }: WriteLock): Promise<void> {
  if (!needsMigration(repository)) return;
  await importEntries(repository);
  // An entry that cannot be read may need any of the old content, and the commits that the refs keep.
  const isAllImported = oldEntries.ids(repository).every((id) => readEntry(repository, id));
  const refs = await readText(repository, ['for-each-ref', '--format=%(objectname) %(refname)', keepRefs]);
  const pinned = refs
    .split('\n')
    .filter(Boolean)
    .map((line) => line.split(' '));
  if (!isAllImported) {
    const owner = `unreadable:${Date.now()}`;
    await keepRemovedCommits(repository, owner, {
      tips: pinned.map(([id = '']) => id),
      staying: [],
      defaultBranches: defaultBranchTips(
        await readRepositoryState(repository, undefined, 'index'),
        new Map(),
      ),
    });
    writeMetadata(repository, owner, '');
  }
  // This runs as a read, because a read starts no hook and none of the repository's programs.
  if (refs)
    await readGit(repository, ['update-ref', '--no-deref', '--stdin'], {
      input: pinned.map(([, name]) => `delete ${name}\n`).join(''),
    });
  for (const folder of oldFolders.map((name) => join(repository.storeDir, name))) {
    if (isAllImported) rmSync(folder, { recursive: true, force: true });
    else if (existsSync(folder)) renameSync(folder, `${folder}.unreadable-${Date.now()}`);
  }
}
