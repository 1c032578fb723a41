/* Compares a new state with the record before it, to tell what was done outside GitManager and what work that lost. */

import { isDeepStrictEqual } from 'node:util';
import { readObjectSizes } from '../../git/commands/cat-file';
import { diffTrees } from '../../git/commands/diff-tree';
import { listRange } from '../../git/commands/rev-list';
import type { Repository } from '../../git/repository';
import type { RefMove } from '../../schemas/journal';
import type { Message } from '../../schemas/message';
import { hasCode } from '../../schemas/refusal';
import { listRefMoves } from '../close';
import { type RepositoryState, remoteTrackingTips } from '../repository-state';
import { emptyState, isSameFile } from '../stored-state';
import { wasApplied } from './applied-stash';
import type { Loss, OpenRecord } from './chain';
import { isByProduct } from './choose-files';
import {
  listNewlyCommitted,
  listRenamedContent,
  listTakenBack,
  listTakenFromCommits,
  listVanished,
} from './lost-files';
import type { NewReflog } from './new-reflog';
import { type OwnChanges, readOwnChanges } from './own-changes';
import { type RecordedState, tipsOf } from './state';

const rewrites = /^(?:rebase|pull.*\((?:start|finish)\)|commit \(amend\)|filter-)/;

/** What happened between two records, apart from GitManager's own writes. */
export interface OutsideChange {
  /** The new lines of HEAD's reflog, oldest first. */
  actions: string[];
  moves: RefMove[];
  addedStashes: number;
  removedStashes: number;
  /** The files whose content differs, and the paths at which only the index does. */
  edited: string[];
  restaged: string[];
  loss: Loss;
  /** Some commits are on no branch any more, and were not replaced by copies. */
  leftCommits: boolean;
  /** Work may have been overwritten, although that cannot be told from an edit. */
  mayHaveOverwritten: boolean;
  /** The summary of GitManager's own last write since the record before. */
  lastOwn: Message | undefined;
}

/** Returns the moves after which a commit is reached by nothing, or has been pruned already. */
async function findAbandoningMoves(repository: Repository, moves: readonly RefMove[], staying: string[]) {
  const left = moves.filter(({ from }) => from && !from.startsWith('refs/') && !staying.includes(from));
  const tips = left.flatMap(({ from }) => from ?? []);
  const [present, unreached] = await Promise.all([
    readObjectSizes(repository, tips),
    listRange(repository, { tips, without: staying }),
  ]);
  return left.filter(({ from }) => !present.has(from ?? '') || unreached.includes(from ?? ''));
}

function listOutsideMoves(
  before: RecordedState,
  after: RecordedState,
  state: RepositoryState,
  own: OwnChanges,
) {
  const names = new Set([...before.refs.keys(), ...after.refs.keys()]);
  const refs = new Map([...names].map((name) => [name, after.refs.get(name) ?? null]));
  return listRefMoves(before, { ...emptyState(), head: after.head, refs }).filter(({ name, to }) => {
    if (name === 'HEAD') return !own.isUnderWay && !own.heads.has(to);
    const isOwn = own.refs.has(name) && [to, undefined].includes(own.refs.get(name));
    // What another working tree does to its branch is for its own record to tell.
    return !isOwn && !state.inUse.has(name);
  });
}

/** Lists the paths at which two states' commits differ. A commit that has been pruned gives none. */
async function listChangedBetween(repository: Repository, before: RecordedState, after: RecordedState) {
  const changes = await diffTrees(repository, before.head.commit, after.head.commit).catch((error) =>
    hasCode(error, 'git_failed') ? [] : Promise.reject(error),
  );
  return changes.map(({ path }) => path);
}

/** Finds a reset that took commits off the current branch, and left their changes in no file, as only a hard one does. */
async function findHardReset(
  repository: Repository,
  [before, after]: readonly [RecordedState, RecordedState],
  abandoning: readonly RefMove[],
  lastAction: string | undefined,
): Promise<Loss['reset']> {
  const { name, from, to } = abandoning.find((move) => move.name === after.head.ref) ?? {};
  if (!name || !from || !to || name !== before.head.ref || before.stop) return undefined;
  // Whatever pruned the commits has cleared the reflog too.
  if (!(await readObjectSizes(repository, [from])).has(from)) return { name, from, to };
  if (!lastAction?.startsWith('reset: ')) return undefined;
  const changed = await listChangedBetween(repository, before, after);
  const isUncommitted = (path: string) => after.status.has(path) || after.skipped.has(path);
  return changed.every(isUncommitted) ? undefined : { name, from, to };
}

export async function findOutsideChange(
  repository: Repository,
  previous: OpenRecord,
  after: RecordedState,
  { state, reflog, hasGitRun }: { state: RepositoryState; reflog: NewReflog; hasGitRun: boolean },
): Promise<OutsideChange> {
  const before = previous.state;
  const own = readOwnChanges(repository, previous.entry.sequence);
  const moves = listOutsideMoves(before, after, state, own);
  const actions = reflog.map(({ action }) => action).filter((action) => !action.startsWith('gitmanager: '));
  const onlyIn = (one: RecordedState, other: RecordedState) =>
    one.stashes
      .map(({ id }) => id)
      .filter((id) => !own.stashes.has(id) && !other.stashes.some((each) => each.id === id));
  const [added, removed] = [onlyIn(after, before), onlyIn(before, after)];

  const paths = [...new Set([...before.status.keys(), ...after.status.keys()])].sort();
  const isChanged = (path: string) => !isSameFile(before.files.get(path), after.files.get(path));
  // A commit, or the undoing of one, makes a file count as changed or unchanged without writing it.
  const isOwnMove = own.last && !moves.some(({ name }) => name === 'HEAD' || name === after.head.ref);
  const recommitted = new Set(
    (isOwnMove ? await listChangedBetween(repository, before, after) : []).filter(
      (path) => !before.files.has(path) || !after.files.has(path),
    ),
  );
  const isOwnCommit = (path: string) =>
    recommitted.has(path) || (own.staged.has(path) && !after.files.has(path));
  const wasSetAside = (path: string) => own.last && before.stop && !after.stop && !before.status.has(path);
  const edited = paths.filter(
    (path) => isChanged(path) && !own.files.has(path) && !isOwnCommit(path) && !wasSetAside(path),
  );
  const restaged = paths.filter(
    (path) =>
      !isChanged(path) &&
      !own.staged.has(path) &&
      !isDeepStrictEqual(before.staged.get(path), after.staged.get(path)),
  );

  const wasReset = actions.some((action) => action.startsWith('reset: '));
  const { deleted, returned } = await listRenamedContent(repository, before, after);
  const vanished = listVanished(previous, after, own, {
    deleted,
    takenFromCommits: await listTakenFromCommits(repository, [before, after], state),
    // A hard reset also takes a rename back, but there it is part of the work that is lost.
    returned: wasReset ? [] : returned,
  });
  const committed =
    vanished.length + removed.length > 0
      ? await listNewlyCommitted(repository, [before, after], state, reflog)
      : new Set();
  const stashes: string[] = [];
  for (const id of removed)
    if (!(await wasApplied(repository, id, (path) => committed.has(path)))) stashes.push(id);
  const abandoning = await findAbandoningMoves(repository, moves, [
    ...tipsOf(after),
    ...remoteTrackingTips(state),
  ]);
  const isRewrite = actions.some((action) => rewrites.test(action));
  // `git stash` resets too, and holds what a soft reset before it left.
  const reset =
    isRewrite || added.length > 0
      ? undefined
      : await findHardReset(repository, [before, after], abandoning, actions.at(-1));

  const uncommitted = vanished.filter((path) => !committed.has(path));
  const takenBack = listTakenBack(repository, before, uncommitted, hasGitRun);
  const sizeIn = ({ files }: RecordedState, path: string) => {
    const file = files.get(path);
    return file && 'size' in file ? file.size : 0;
  };
  const isSuspect = (path: string) =>
    after.files.has(path) &&
    !isByProduct(path, before.status) &&
    sizeIn(before, path) > (wasReset ? 0 : 2 * sizeIn(after, path));
  const files = uncommitted.filter((path) => !takenBack.includes(path)).sort();
  return {
    ...{ actions, moves, edited, restaged, addedStashes: added.length, removedStashes: removed.length },
    lastOwn: own.last,
    loss: {
      files,
      versions: new Map(
        files.flatMap((path) => {
          const file = before.files.get(path);
          return file && 'id' in file ? [[path, file.id] as const] : [];
        }),
      ),
      stashes,
      branches: abandoning
        .filter(({ name, to }) => to === null && name.startsWith('refs/heads/'))
        .map(({ name }) => name),
      ...(reset && { reset }),
    },
    leftCommits: abandoning.some(({ to }) => to === null || !isRewrite),
    mayHaveOverwritten:
      takenBack.length + removed.length > 0 ||
      edited.some(isSuspect) ||
      vanished.some((path) => committed.has(path) && wasReset),
  };
}
