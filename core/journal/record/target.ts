/* Works out what has to be written to bring a record, or a part of it, back. */

import { isDeepStrictEqual } from 'node:util';
import { diffTrees, isSubmodule, readTreeEntries } from '../../git/commands/diff-tree';
import { asStages, isConflicted } from '../../git/commands/index-state';
import { refLabel } from '../../schemas/git';
import { type Message, msg } from '../../schemas/message';
import { foldersOf, withinAny } from '../../schemas/paths';
import { Refusal } from '../../schemas/refusal';
import { firstFew } from '../../schemas/text';
import { Disk, withoutBlocking } from '../disk';
import { type Entry, isInThisWorktree } from '../entries';
import { requireNotInUse, stoppedPartWay } from '../preconditions';
import { readFile } from '../read-files';
import { changedPaths, indexEntryOf, isSkipWorktree, type RepositoryContext } from '../repository-state';
import { checkoutOf, objectsOf, withObstaclesRemoved } from '../restore';
import { configOf, isInSections } from '../snapshot';
import { identifyStop } from '../stop';
import { storedFiles } from '../store';
import { emptyState, isSameFile, type PartialState, rawFiles } from '../stored-state';
import { requireObjects } from './as-commit';
import { type Loss, readRecordedState } from './chain';
import { chooseFiles, createSkippedTest, describeGaps, ownFlags } from './choose-files';
import { expandVersions } from './older-versions';
import { readMode } from './private-modes';
import type { RecordedState } from './state';

const mostPathsNamed = 3;

/** What to bring back: everything, some `paths` with or without what was staged there, or what was lost after it. */
export type RecordPart =
  | { kind: 'whole' }
  | { kind: 'paths'; paths: readonly string[]; staged: boolean }
  | ({ kind: 'lost' } & Loss);

/** A record being restored. `state` has been read with untracked files. */
interface Restoring extends RepositoryContext {
  recorded: RecordedState;
  target: PartialState;
  warnings: Message[];
}

/** Adds the files, and if asked the index entries, that differ from the record's at the chosen paths. */
async function addFiles(
  restoring: Restoring,
  isChosen: (path: string) => boolean,
  index: 'all' | 'staged' | 'none',
) {
  const { repository, state, signal, recorded, target } = restoring;
  const now = await chooseFiles(repository, state, recorded.status);
  const [wasSkipped, isSkipped] = [createSkippedTest(recorded.skipped), createSkippedTest(now.skipped)];
  const flags = ownFlags(state);
  const moved = await diffTrees(repository, state.head.commit, recorded.head.commit, { signal });
  const lists = [moved.map(({ path }) => path), changedPaths(state), now.status.keys(), flags.keys()];
  const recordedLists = [recorded.files, recorded.staged, recorded.flags, recorded.modes].map((each) =>
    each.keys(),
  );
  const paths = [...new Set([...lists, ...recordedLists].flatMap((list) => [...list]))].filter(isChosen);
  const [committedThen, committedNow] = await Promise.all([
    readTreeEntries(repository, recorded.head.commit, paths, signal),
    readTreeEntries(repository, state.head.commit, paths, signal),
  ]);
  const [disk, unstaged] = [new Disk(repository.root), new Set(state.unstaged)];
  for await (const path of withoutBlocking(paths, signal)) {
    const [then, entry] = [committedThen.get(path), indexEntryOf(state, path, committedNow)];
    const stages = recorded.staged.get(path)?.stages ?? asStages(then);
    const [flag, flagNow] = [recorded.flags.get(path) ?? null, flags.get(path) ?? null];
    const isTooLarge = ['large', 'no-room'].includes(recorded.skipped.get(path) ?? '');
    const restoresIndex =
      index === 'all' || (index === 'staged' && recorded.staged.has(path) && !isConflicted(stages));
    if (restoresIndex && !isTooLarge) {
      const stagesNow = state.staged.get(path)?.stages ?? asStages(committedNow.get(path));
      const isReplaced =
        !isDeepStrictEqual(stages, stagesNow) ||
        (flag !== flagNow && [flag, flagNow].includes('intent-to-add'));
      if (isReplaced) target.index.set(path, stages);
      if (flag !== flagNow || (isReplaced && flag)) target.flags.set(path, flag);
    }

    const file = recorded.files.get(path);
    if (disk.isRepository(path) || (!file && isSubmodule(then))) continue;
    if (file) {
      if (!isSameFile(file, await readFile(repository, disk, path))) target.files.set(path, file);
      continue;
    }
    const isLeftOut = !disk.file(path) && isSkipWorktree(state, path) && !flagNow;
    const isUnknown = wasSkipped(path, then !== undefined || (entry != null && !state.staged.has(path)));
    if (isLeftOut || isUnknown || (!then && !entry && isSkipped(path, false) && !now.status.has(path)))
      continue;
    const isAsWanted = then ? entry === then && !unstaged.has(path) && disk.file(path) : !disk.file(path);
    const [wanted, mode] = [checkoutOf(then), recorded.modes.get(path)];
    if (wanted.kind === 'checkout' && mode !== undefined) {
      if (!isAsWanted || (readMode(disk, path) ?? mode) !== mode) target.files.set(path, { ...wanted, mode });
    } else if (!isAsWanted) target.files.set(path, wanted);
  }
  const outdated = moved
    .map(({ path }) => path)
    .filter((path) => recorded.files.has(path) && target.files.has(path));
  if (index !== 'all' && outdated.length > 0) {
    const names = firstFew(outdated, mostPathsNamed).join(', ');
    restoring.warnings.push(
      msg`HEAD has moved since, and has another version of ${names}. The file comes back whole, and is not merged with that.`,
    );
  }
  const holding = new Set(
    index === 'all' ? recorded.folders.keys() : [...target.files.keys()].flatMap(foldersOf),
  );
  target.folders = new Map([...recorded.folders].filter(([folder]) => holding.has(folder)));
  const gaps = new Map(
    [...now.skipped, ...recorded.skipped].filter(([path]) => isChosen(path) && !target.files.has(path)),
  );
  restoring.warnings.push(...describeGaps(gaps).map((gap) => msg`Left as it is now. ${gap}`));
}

/** Adds these refs as the record has them. A branch that is made again gets its settings back too. */
function addRefs({ state, recorded, target, warnings }: Restoring, names: Iterable<string>): void {
  for (const name of names) {
    const id = recorded.refs.get(name) ?? null;
    if (name.startsWith('refs/remotes/') || id === (state.refs.get(name) ?? null)) continue;
    const folder = state.inUse.get(name);
    if (folder !== undefined) {
      warnings.push(msg`${refLabel(name)} stays where it is, because it is checked out in ${folder}.`);
      continue;
    }
    target.refs.set(name, id);
    if (state.refs.has(name) || !name.startsWith('refs/heads/')) continue;
    for (const [key, values] of recorded.config)
      if (isInSections(key, [`branch.${refLabel(name)}`])) target.config.set(key, values);
  }
}

/** Adds the upstreams that differ from the record's. A branch's other settings, such as its description, stay. */
function addUpstreams({ state, recorded, target }: Restoring): void {
  const now = configOf(state, []);
  for (const key of new Set([...now.keys(), ...recorded.config.keys()])) {
    const [, branch] = /^branch\.(.+)\.(?:remote|merge)$/s.exec(key) ?? [];
    const values = recorded.config.get(key) ?? [];
    if (branch && !state.inUse.has(`refs/heads/${branch}`) && !isDeepStrictEqual(values, now.get(key) ?? []))
      target.config.set(key, values);
  }
}

async function addWholeState(restoring: Restoring, entry: Entry): Promise<void> {
  const { repository, state, recorded, target, warnings } = restoring;
  if (!isInThisWorktree(repository, entry)) {
    throw new Refusal(
      'invalid_state',
      msg`That record is of another working tree, ${entry.worktree}.`,
      msg`Restore it there, or name the files to take from it.`,
    );
  }
  const isSameStop = (await identifyStop(repository, state.operation)) === recorded.stop;
  if (state.operation && state.operation !== 'merge' && !isSameStop) throw stoppedPartWay(state.operation);
  if (recorded.stop && !recorded.merge && !isSameStop) {
    const [command = ''] = recorded.stop.split(' ');
    warnings.push(
      msg`git ${command} had stopped part-way then. Its files and conflicts come back, but it cannot be continued.`,
    );
  }
  if (recorded.head.ref && recorded.head.ref !== state.head.ref) requireNotInUse(state, recorded.head.ref);
  if (!isDeepStrictEqual(recorded.head, state.head)) target.head = recorded.head;
  addRefs(restoring, new Set([...state.refs.keys(), ...recorded.refs.keys()]));
  addUpstreams(restoring);
  // Work that `--autostash` held would otherwise be nowhere.
  const held = isSameStop ? [] : recorded.autostashes.map((id) => ({ id, message: 'autostash', date: '' }));
  const stashes = [...held, ...recorded.stashes];
  if (stashes.map(({ id }) => id).join() !== state.stashes.map(({ id }) => id).join())
    target.stashes = stashes;
  if (!isDeepStrictEqual(recorded.merge, state.merge)) target.merge = recorded.merge;
  await addFiles(restoring, () => true, 'all');
}

/**
 * Puts a branch back where it was before a reset, and returns the paths that this changes in the working tree. If the
 * branch has moved on or cannot be moved, its old commits get a new branch instead.
 */
async function addResetBranch(restoring: Restoring, { name, from, to }: NonNullable<Loss['reset']>) {
  const { repository, state, signal, recorded, target, warnings } = restoring;
  const isCurrent = state.head.ref === name;
  if (state.refs.values().some((id) => id === from)) return [];
  if (state.refs.get(name) !== to || state.inUse.has(name) || state.operation) {
    let spare = `${name}-before-reset`;
    for (let count = 2; state.refs.has(spare); count++) spare = `${name}-before-reset-${count}`;
    target.refs.set(spare, from);
    warnings.push(
      msg`${refLabel(name)} has changed since, or is in use, so its old commits get a new branch.`,
    );
    return [];
  }
  target.refs.set(name, from);
  if (!isCurrent) return [];
  target.head = recorded.head;
  return (await diffTrees(repository, to, from, { signal })).map(({ path }) => path);
}

async function addLostWork(restoring: Restoring, { files, stashes, branches, reset }: Loss): Promise<void> {
  const { state, recorded, target } = restoring;
  const lost = new Set([...files, ...(reset ? await addResetBranch(restoring, reset) : [])]);
  if (lost.size > 0) await addFiles(restoring, (path) => lost.has(path), target.head ? 'all' : 'staged');
  addRefs(
    restoring,
    branches.filter((name) => !state.refs.has(name)),
  );
  const returning = recorded.stashes.filter(
    ({ id }) => stashes.includes(id) && !state.stashes.some((each) => each.id === id),
  );
  if (returning.length > 0) target.stashes = [...returning, ...state.stashes];
}

/** Returns the state to restore, after getting back any content and objects that it needs. It changes no file or ref. */
export async function findRecordTarget(context: RepositoryContext, entry: Entry, part: RecordPart) {
  const { repository } = context;
  const recorded = readRecordedState(repository, entry);
  const restoring: Restoring = { ...context, recorded, target: emptyState(), warnings: [] };
  const { commit } = recorded.head;
  await requireObjects(repository, entry, { commits: commit ? [commit] : [], blobs: [] });
  if (part.kind === 'whole') await addWholeState(restoring, entry);
  else if (part.kind === 'lost') await addLostWork(restoring, part);
  else
    await addFiles(
      restoring,
      part.paths.includes('.') ? () => true : withinAny(part.paths),
      part.staged ? 'staged' : 'none',
    );

  const { target, warnings } = restoring;
  await expandVersions(
    repository,
    entry.id,
    rawFiles(target.files).map(([, file]) => file),
  );
  const find = storedFiles(repository, 'kept');
  const { commits, blobs } = objectsOf(target);
  const notInStore = rawFiles(target.files).flatMap(([, { id }]) => (find(id) ? [] : id));
  await requireObjects(repository, entry, { commits, blobs: [...blobs, ...notInStore] });
  return { recorded, warnings, target: await withObstaclesRemoved(repository, target) };
}
