import { entryId, isSubmodule, readTreeEntries } from '../git/commands/diff-tree';
import type { Stages } from '../git/commands/index-state';
import { distinctIds } from '../git/commands/rev-list';
import { hooksRunBy } from '../git/programs/run-by-commands';
import type { Repository } from '../git/repository';
import { type Bystanders, cacheBystanders, readBystanders } from './bystanders';
import type { Checkpoint } from './checkpoint';
import { keepFiles } from './content';
import { Disk } from './disk';
import { hold } from './holds';
import { keepLeavingCommits, keepObjects } from './packs';
import { readFiles } from './read-files';
import { type Claims, type Files, rawFiles, restorableKey, type Snapshot } from './state';
import { storedFiles } from './store';
import { type Intent, type Scope, stampFiles, type Watch } from './transaction';

const fileWritingCommands = ['reset', 'merge', 'rebase', 'cherry-pick', 'revert', 'switch', 'stash', 'rm'];
const trunkName = /^refs\/(?:heads|remotes\/[^/]+)\/(?:main|master)$/;

export function blobsIn(stages: Stages): string[] {
  return stages.filter((stage) => !isSubmodule(stage)).map(entryId);
}

/** Whether Git will write working files, so that which ones is a prediction. */
export function gitWritesFiles({
  commands = [],
  files = [],
  resetsFiles,
}: Pick<Scope, 'commands' | 'files' | 'resetsFiles'>): boolean {
  return (
    resetsFiles === true || (files.length > 0 && commands.some((name) => fileWritingCommands.includes(name)))
  );
}

export function hooksMayRun(repository: Repository, now: Checkpoint, { commands = [] }: Scope): boolean {
  return hooksRunBy(repository, now.config, commands).length > 0;
}

/** The values of the repository's own settings that belong to a branch, or to one of these sections. */
export function configOf({ config }: Checkpoint, sections: readonly string[]): Map<string, string[]> {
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

/** The default branches, here and on the remotes, apart from any among `moving`. */
export function trunksOf({ refs, symbolic }: Checkpoint, moving: ReadonlyMap<string, unknown>): string[] {
  const defaults = new Set(symbolic.values());
  return [...refs]
    .filter(([name]) => !moving.has(name) && (trunkName.test(name) || defaults.has(name)))
    .map(([, id]) => id);
}

/** Annotated tags are objects of their own, which no commit leads to. */
export function tagsAmong(refs: ReadonlyMap<string, string | null>): string[] {
  return [...refs].flatMap(([name, id]) => (name.startsWith('refs/tags/') && id) || []);
}

/** Files that are exactly what HEAD holds for their path need no copy. */
async function notInGit(repository: Repository, now: Checkpoint, files: Files, signal?: AbortSignal) {
  const [unstaged, all] = [new Set(now.unstaged), rawFiles(files)];
  const maybeCommitted = all.map(([path]) => path).filter((path) => !unstaged.has(path));
  const committed = new Set(
    (await readTreeEntries(repository, now.head.commit, maybeCommitted, signal)).values().map(entryId),
  );
  return all.filter(([, { id }]) => !committed.has(id));
}

/**
 * Saves the files in the way besides `already`, and the bystanders if Git or a hook may write any. `owner` is the
 * entry that holds them.
 */
export async function saveFiles(
  repository: Repository,
  owner: string,
  now: Checkpoint,
  intent: Intent,
  already: Files = new Map(),
) {
  const { signal, setAside, resetsFiles = false } = intent;
  const since = Date.now();
  const hooks = hooksMayRun(repository, now, intent);
  const paths = (intent.files ?? []).filter((path) => !already.has(path));
  const stamps = await stampFiles(repository.root, paths);
  const files = await readFiles(repository, now, paths, signal);
  const inTheWay = new Map([...already, ...files]);
  const looksWide = now.reach === 'all' && (hooks || gitWritesFiles(intent));
  const bystanders: Bystanders = looksWide
    ? await readBystanders(repository, now, { inTheWay, hooksMayRun: hooks, signal })
    : { files: new Map(), stamps: new Map() };

  const unsafe = await notInGit(repository, now, new Map([...bystanders.files, ...files]), signal);
  const returning = new Set(setAside?.work);
  const moved = await keepFiles(
    repository,
    unsafe.map(([path, file]) => ({ path: file.spelling ?? path, file, isInTheWay: files.has(path) })),
    {
      // A hook could write into a file before the operation has replaced it, and a step may leave it where it is.
      mayMove: intent.kind !== 'step' && (!hooks || Boolean(setAside)),
      comingBack: unsafe.reduce((sum, [path, { size }]) => sum + (returning.has(path) ? size : 0), 0),
      signal,
    },
  );
  hold(
    repository,
    owner,
    unsafe.map(([, { id }]) => id),
  );
  const find = storedFiles(repository, 'kept');
  for (const [path, { id }] of unsafe) if (!find(id)) bystanders.files.delete(path);
  if (looksWide) cacheBystanders(repository, bystanders, since);
  for (const [path, stamp] of await stampFiles(repository.root, moved)) {
    if (stamps.get(path)?.startsWith(stamp)) stamps.set(path, stamp);
  }

  const stagesAnything = intent.staged === 'any';
  const watch: Watch = {
    since,
    hooksMayRun: hooks,
    resetsFiles,
    stagesAnything,
    bystanders: bystanders.stamps,
    unstaged: new Set(now.unstaged),
  };
  return { files, bystanders: bystanders.files, stamps, watch };
}

function claimsOf({
  commands = [],
  refs = new Map(),
  head,
  subjects = [],
  stashes = [],
  staged = [],
  config = [],
}: Scope): Claims {
  return {
    ...{ commands: [...commands], subjects: [...subjects], stashes: [...stashes], config: [...config] },
    ...(head && { head }),
    refs: new Map([...refs].filter((pair): pair is [string, string | null] => pair[1] !== undefined)),
    staged: staged === 'any' ? [] : [...staged],
    adopted: new Map(),
  };
}

/** Keeps the commits and stashes that are known to leave. Any others are found when the transaction ends. */
async function saveCommits(
  repository: Repository,
  owner: string,
  now: Checkpoint,
  { refs, head = now.head, stashes }: Claims,
) {
  const leaving = new Map(refs.keys().map((name) => [name, now.refs.get(name) ?? null]));
  const dropped = now.stashes.map(({ id }) => id).filter((id) => stashes.includes(id));
  const headAfter = head.ref && refs.has(head.ref) ? refs.get(head.ref) : head.commit;
  await keepLeavingCommits(repository, owner, {
    tips: distinctIds([...leaving.values(), now.head.ref ? null : now.head.commit, ...dropped]),
    staying: distinctIds([...refs.values(), headAfter]),
    trunks: trunksOf(now, refs),
  });
  return tagsAmong(leaving);
}

/** Copies into the store what Git would not give back. `owner` is the entry that it is for. */
export async function takeSnapshot(repository: Repository, owner: string, now: Checkpoint, intent: Intent) {
  const claims = claimsOf(intent);
  const [saved, tags] = [
    await saveFiles(repository, owner, now, intent),
    await saveCommits(repository, owner, now, claims),
  ];
  const blobs = claims.staged.flatMap((path) => blobsIn(now.staged.get(path)?.stages ?? []));
  await keepObjects(repository, owner, [...blobs, ...tags]);

  const { head, stashes, merge, staged, unstaged, flags } = now;
  const { files, bystanders, stamps, watch } = saved;
  const names = [...(intent.refs?.keys() ?? [])];
  const { remoteHeads = [], plain = [] } = Object.groupBy(names, (name) =>
    /^refs\/remotes\/.*\/HEAD$/.test(name) ? 'remoteHeads' : 'plain',
  );
  const snapshot: Snapshot = {
    ...{ head, stashes, merge, staged, unstaged, flags, files, bystanders, claims, hooked: [], edited: [] },
    refs: new Map(plain.map((name) => [name, now.refs.get(name) ?? null])),
    symbolic: new Map(remoteHeads.map((name) => [name, now.symbolic.get(name) ?? null])),
    config: configOf(now, claims.config),
    folders: new Disk(repository.root).folderModes([...files.keys(), ...bystanders.keys()]),
    setAside: intent.setAside ?? null,
  };
  return { snapshot, stamps, watch };
}
