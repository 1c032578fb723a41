import { entryId, isSubmodule, readTreeEntries } from '../git/commands/diff-tree';
import type { Stages } from '../git/commands/index-state';
import { distinctIds } from '../git/commands/rev-list';
import { collidesWith } from '../git/files/work-paths';
import { hooksRunBy } from '../git/programs/run-by-commands';
import type { Repository } from '../git/repository';
import { keepFiles } from './content';
import { Disk } from './disk';
import { keepObjects, keepRemovedCommits } from './packs';
import { readFiles } from './read-files';
import { readReflogFiles } from './reflogs';
import type { RepositoryState } from './repository-state';
import { retain } from './retained-files';
import { storedFiles } from './store';
import { type DeclaredChanges, type Files, rawFiles, restorableKey, type Snapshot } from './stored-state';
import { type Intent, type LiveRun, type Scope, stampFiles } from './transaction';
import { cacheUnrelatedFiles, readUnrelatedFiles, type UnrelatedFiles } from './unrelated-files';

const fileWritingCommands = ['reset', 'merge', 'rebase', 'cherry-pick', 'revert', 'switch', 'stash', 'rm'];
const defaultBranchName = /^refs\/(?:heads|remotes\/[^/]+)\/(?:main|master)$/;

export function blobsIn(stages: Stages): string[] {
  return stages.filter((stage) => !isSubmodule(stage)).map(entryId);
}

/** Whether Git itself will write working files, in which case the scope's list of them is only a prediction. */
export function gitWritesFiles({
  commands = [],
  files = [],
  resetsFiles,
}: Pick<Scope, 'commands' | 'files' | 'resetsFiles'>): boolean {
  return (
    resetsFiles === true || (files.length > 0 && commands.some((name) => fileWritingCommands.includes(name)))
  );
}

export function hooksMayRun(
  repository: Repository,
  state: RepositoryState,
  { commands = [] }: Scope,
): boolean {
  return hooksRunBy(repository, state.config, commands).length > 0;
}

/** Returns the repository's own settings that belong to a branch or to one of these sections. */
export function configOf({ config }: RepositoryState, sections: readonly string[]): Map<string, string[]> {
  const own = config.filter(
    ({ scope, key }) =>
      scope === 'local' && restorableKey.test(key) && isInSections(key, ['branch', ...sections]),
  );
  return new Map(
    [...Map.groupBy(own, ({ key }) => key)].map(([key, entries]) => [key, entries.map(({ value }) => value)]),
  );
}

export function isInSections(key: string, sections: readonly string[]): boolean {
  return sections.some((section) => `${key}.`.startsWith(`${section}.`));
}

/** Returns the tips of the default branches, local and remote, apart from those in `moving`. */
export function defaultBranchTips(
  { refs, symbolic }: RepositoryState,
  moving: ReadonlyMap<string, unknown>,
): string[] {
  const defaults = new Set(symbolic.values());
  return [...refs]
    .filter(([name]) => !moving.has(name) && (defaultBranchName.test(name) || defaults.has(name)))
    .map(([, id]) => id);
}

/** Returns the ids of the tags among these refs. An annotated tag is an object that no commit leads to. */
export function tagsAmong(refs: ReadonlyMap<string, string | null>): string[] {
  return [...refs].flatMap(([name, id]) => (name.startsWith('refs/tags/') && id) || []);
}

/** Lists the files that need a copy, because HEAD does not hold their exact bytes. */
async function listFilesNotInHead(
  repository: Repository,
  state: RepositoryState,
  files: Files,
  signal?: AbortSignal,
) {
  const [unstaged, all] = [new Set(state.unstaged), rawFiles(files)];
  const maybeCommitted = all.map(([path]) => path).filter((path) => !unstaged.has(path));
  const committed = new Set(
    (await readTreeEntries(repository, state.head.commit, maybeCommitted, signal)).values().map(entryId),
  );
  return all.filter(([, { id }]) => !committed.has(id));
}

/**
 * Saves the intent's files, apart from those in `already`, for the entry `owner`. If Git or a hook may write files,
 * it saves the unrelated ones too.
 */
export async function saveFiles(
  repository: Repository,
  owner: string,
  state: RepositoryState,
  intent: Intent,
  already: Files = new Map(),
) {
  const { signal, setAside, resetsFiles = false } = intent;
  const startedAt = Date.now();
  const hooks = hooksMayRun(repository, state, intent);
  const paths = (intent.files ?? []).filter((path) => !already.has(path));
  const stamps = await stampFiles(repository.root, paths);
  const files = await readFiles(repository, state, paths, signal);
  const inTheWay = new Map([...already, ...files]);
  const savesUnrelated = state.depth === 'all' && (hooks || gitWritesFiles(intent));
  const unrelatedFiles: UnrelatedFiles = savesUnrelated
    ? await readUnrelatedFiles(repository, state, { inTheWay, hooksMayRun: hooks, signal })
    : { files: new Map(), stamps: new Map() };

  const toKeep = await listFilesNotInHead(
    repository,
    state,
    new Map([...unrelatedFiles.files, ...files]),
    signal,
  );
  const returning = new Set(setAside?.work);
  const moved = await keepFiles(
    repository,
    toKeep.map(([path, file]) => ({ path: file.spelling ?? path, file, isInTheWay: files.has(path) })),
    {
      // Moving is unsafe if a hook could write to the file before it is replaced, or if a step may leave it in
      // place.
      mayMove: intent.kind !== 'step' && (!hooks || Boolean(setAside)),
      bytesToRewrite: toKeep.reduce((sum, [path, { size }]) => sum + (returning.has(path) ? size : 0), 0),
      signal,
    },
  );
  retain(
    repository,
    owner,
    toKeep.map(([, { id }]) => id),
  );
  const find = storedFiles(repository, 'kept');
  for (const [path, { id }] of toKeep) if (!find(id)) unrelatedFiles.files.delete(path);
  if (savesUnrelated) cacheUnrelatedFiles(repository, unrelatedFiles, startedAt);
  for (const [path, stamp] of await stampFiles(repository.root, moved)) {
    if (stamps.get(path)?.startsWith(stamp)) stamps.set(path, stamp);
  }

  const stagesAnything = intent.staged === 'any';
  const live: LiveRun = {
    startedAt,
    hooksMayRun: hooks,
    resetsFiles,
    stagesAnything,
    unrelatedStamps: unrelatedFiles.stamps,
    unstaged: new Set(state.unstaged),
  };
  return { files, unrelatedFiles: unrelatedFiles.files, stamps, live };
}

function declaredChangesOf(scope: Scope, state: RepositoryState): DeclaredChanges {
  const { commands = [], refs = new Map(), head, subjects = [], stashes = [], config = [] } = scope;
  const staged = scope.staged === 'any' ? [] : (scope.staged ?? []);
  // Staging the file `a` takes `a/b` out of the index, and the other way round.
  const displaced = state.staged.keys().filter(collidesWith(staged));
  return {
    ...{ commands: [...commands], subjects: [...subjects], stashes: [...stashes], config: [...config] },
    ...(head && { head }),
    refs: new Map([...refs].filter((pair): pair is [string, string | null] => pair[1] !== undefined)),
    staged: [...new Set([...staged, ...displaced])],
    resumedAt: new Map(),
  };
}

/**
 * Keeps the commits and stashes that the write is known to remove, and returns the tags that it removes. Anything
 * else that it removes is kept when the transaction closes.
 */
async function saveCommits(
  repository: Repository,
  owner: string,
  state: RepositoryState,
  { refs, head = state.head, stashes }: DeclaredChanges,
) {
  const leaving = new Map(refs.keys().map((name) => [name, state.refs.get(name) ?? null]));
  const dropped = state.stashes.map(({ id }) => id).filter((id) => stashes.includes(id));
  const headAfter = head.ref && refs.has(head.ref) ? refs.get(head.ref) : head.commit;
  await keepRemovedCommits(repository, owner, {
    tips: distinctIds([...leaving.values(), state.head.ref ? null : state.head.commit, ...dropped]),
    staying: distinctIds([...refs.values(), headAfter]),
    defaultBranches: defaultBranchTips(state, refs),
  });
  return tagsAmong(leaving);
}

/** Saves whatever this write may replace that Git could not give back. `owner` is the id of the entry. */
export async function takeSnapshot(
  repository: Repository,
  owner: string,
  state: RepositoryState,
  intent: Intent,
) {
  const declared = declaredChangesOf(intent, state);
  const [saved, tags] = [
    await saveFiles(repository, owner, state, intent),
    await saveCommits(repository, owner, state, declared),
  ];
  const blobs = declared.staged.flatMap((path) => blobsIn(state.staged.get(path)?.stages ?? []));
  await keepObjects(repository, owner, [...blobs, ...tags]);

  const { head, stashes, merge, staged, unstaged, flags } = state;
  const { files, unrelatedFiles, stamps, live } = saved;
  const names = [...(intent.refs?.keys() ?? [])];
  const { remoteHeads = [], plain = [] } = Object.groupBy(names, (name) =>
    /^refs\/remotes\/.*\/HEAD$/.test(name) ? 'remoteHeads' : 'plain',
  );
  const deleted = names.filter((name) => declared.refs.get(name) === null);
  const snapshot: Snapshot = {
    ...{
      head,
      stashes,
      merge,
      staged,
      unstaged,
      flags,
      files,
      unrelatedFiles,
      declared,
      changedByHooks: [],
      editedByOthers: [],
    },
    refs: new Map(plain.map((name) => [name, state.refs.get(name) ?? null])),
    symbolic: new Map(remoteHeads.map((name) => [name, state.symbolic.get(name) ?? null])),
    ...(deleted.length > 0 && { reflogs: readReflogFiles(repository, deleted) }),
    config: configOf(state, declared.config),
    folders: new Disk(repository.root).folderModes([...files.keys(), ...unrelatedFiles.keys()]),
    setAside: intent.setAside ?? null,
  };
  return { snapshot, stamps, live };
}
