/* Tells which uncommitted content has gone, as against being edited, renamed or committed. */

import { lstatSync } from 'node:fs';
import { extname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { findObjectIds, readObjectSizes } from '../../git/commands/cat-file';
import { entryId, readTreeEntries } from '../../git/commands/diff-tree';
import { listRange } from '../../git/commands/rev-list';
import { splitRecords, toInputLines } from '../../git/formats/records';
import type { Repository } from '../../git/repository';
import { readGit } from '../../git/run';
import { Disk } from '../disk';
import { type RepositoryState, remoteTrackingTips } from '../repository-state';
import { blobsIn } from '../snapshot';
import { isSameFile, rawFiles } from '../stored-state';
import type { OpenRecord } from './chain';
import { createSkippedTest, isByProduct } from './choose-files';
import type { NewReflog } from './new-reflog';
import type { OwnChanges } from './own-changes';
import { type RecordedState, tipsOf } from './state';

const mostNewCommits = 1000;
/** How far to look for the commit from which `git checkout COMMIT -- PATH` took a file. */
const sourceSearch = { paths: 50, tips: 100, ancestors: 20 };
/** More ignored files of one type than this are a build's output. */
const mostIgnoredAlike = 20;
/** The reflog actions that move HEAD to a commit without making one. */
const makesNoCommit = /^(?:reset|checkout|clone)\b|Fast-forward$|\((?:start|finish|abort|reset)\): /i;

/** Lists the paths that commits and stashes made here since the last record have changed. */
export async function listNewlyCommitted(
  repository: Repository,
  [before, after]: [RecordedState, RecordedState],
  state: RepositoryState,
  reflog: NewReflog,
): Promise<Set<string>> {
  const without = tipsOf(before);
  const tips = tipsOf(after).filter((id) => !without.includes(id));
  const flags = [`--max-count=${mostNewCommits}`];
  const [added, unpushed, present] = await Promise.all([
    listRange(repository, { tips, without, flags }),
    listRange(repository, { tips, without: [...without, ...remoteTrackingTips(state)], flags }),
    readObjectSizes(repository, without),
  ]);
  // The ancestors of a tip that has been pruned look new, so then only the reflog can tell.
  const surelyNew = without.every((id) => present.has(id)) ? unpushed : [];
  const madeHere = new Set(reflog.filter(({ action }) => !makesNoCommit.test(action)).map(({ id }) => id));
  const commits = [...new Set([...surelyNew, ...added.filter((id) => madeHere.has(id))])];
  if (commits.length === 0) return new Set();
  const args = ['diff-tree', '--stdin', '-r', '-m', '-z', '--root', '--name-only', '--no-commit-id'];
  return new Set(splitRecords((await readGit(repository, args, { input: toInputLines(commits) })).stdout));
}

/** Lists the changed files that now hold another commit's version, staged, as after `git checkout COMMIT -- PATH`. */
export async function listTakenFromCommits(
  repository: Repository,
  [before, after]: [RecordedState, RecordedState],
  state: RepositoryState,
): Promise<Set<string>> {
  const replaced = [...before.status.keys()].filter(
    (path) =>
      after.status.get(path) === 'staged' &&
      !path.includes('\n') &&
      !isSameFile(before.files.get(path), after.files.get(path)),
  );
  if (replaced.length === 0 || after.stop) return new Set();
  const tips = [...state.refs].flatMap(([name, id]) => (name.startsWith('refs/tags/') ? [] : id));
  const sources = [
    ...Array.from({ length: sourceSearch.ancestors }, (_, back) => `HEAD~${back + 1}`),
    ...[...new Set([...tips, ...state.refs.values()])].slice(0, sourceSearch.tips),
  ];
  const names = replaced
    .slice(0, sourceSearch.paths)
    .flatMap((path) => sources.map((rev) => `${rev}:${path}`));
  const committed = new Set(await findObjectIds(repository, names));
  return new Set(
    replaced.filter((path) => blobsIn(after.staged.get(path)?.stages ?? []).some((id) => committed.has(id))),
  );
}

/**
 * Lists the committed content of deleted files, which a rename shows under another name although it is nobody's work.
 * `returned` is that of the files that are there again.
 */
export async function listRenamedContent(
  repository: Repository,
  before: RecordedState,
  after: RecordedState,
) {
  const deleted = [...before.files].flatMap(([path, { kind }]) => (kind === 'absent' ? path : []));
  const returned = deleted.filter((path) => after.files.get(path)?.kind !== 'absent');
  const asked = isDeepStrictEqual(before.staged, after.staged) ? returned : deleted;
  const entries = await readTreeEntries(repository, after.head.commit, asked);
  const contentOf = (paths: string[]) => paths.flatMap((path) => entries.get(path) ?? []).map(entryId);
  return { deleted: contentOf(deleted), returned: contentOf(returned) };
}

/** What Git has to be asked, to tell a loss from an edit or a rename. */
interface Origins extends Awaited<ReturnType<typeof listRenamedContent>> {
  takenFromCommits: ReadonlySet<string>;
}

/** Lists the files whose uncommitted content is now neither on disk nor staged, and was not replaced by an edit. */
export function listVanished(
  { state: before, writtenByGit }: OpenRecord,
  after: RecordedState,
  own: OwnChanges,
  { takenFromCommits, deleted, returned }: Origins,
): string[] {
  const present = new Set([
    ...returned,
    ...rawFiles(after.files).map(([, { id }]) => id),
    ...[...after.staged.values()].flatMap(({ stages }) => blobsIn(stages)),
  ]);
  const [isSkipped, notWork] = [createSkippedTest(after.skipped), new Set(writtenByGit)];
  const ignoredByType = Map.groupBy(
    [...before.status].filter(([, was]) => was === 'ignored'),
    ([path]) => extname(path),
  );
  return [...before.status].flatMap(([path, was]) => {
    const alike = was === 'ignored' && extname(path) ? (ignoredByType.get(extname(path))?.length ?? 0) : 0;
    if (alike > mostIgnoredAlike) return [];
    if (notWork.has(path) || own.files.has(path) || isByProduct(path, before.status)) return [];
    const [file, now, stages] = [
      before.files.get(path),
      after.files.get(path),
      before.staged.get(path)?.stages,
    ];
    const isTracked = was === 'edited' || was === 'staged';
    if (!now && isSkipped(path, isTracked)) return [];
    // A file that equals the index again has been checked out, unless the index took new content too.
    const isCheckedOut =
      after.status.get(path) === 'staged' &&
      was === 'edited' &&
      isDeepStrictEqual(stages, after.staged.get(path)?.stages);
    const isReplaced = now && 'id' in now && !isCheckedOut && !takenFromCommits.has(path);
    if (file && 'id' in file && file.size > 0 && !present.has(file.id) && !isReplaced) return path;
    const hadOwnStaged = was === 'edited' && stages?.length === 1 && !own.staged.has(path);
    return hadOwnStaged &&
      !after.staged.has(path) &&
      blobsIn(stages).some((id) => !present.has(id) && !deleted.includes(id))
      ? path
      : [];
  });
}

/**
 * Picks the one file, if any, whose edits have been taken back, as a person does in an editor. Where Git does that, it
 * writes the index afterwards.
 */
export function listTakenBack(
  { root, gitDir }: Repository,
  { status }: RecordedState,
  vanished: readonly string[],
  hasGitRun: boolean,
): string[] {
  const [path = ''] = vanished;
  const stats = vanished.length === 1 && status.get(path) === 'edited' && new Disk(root).file(path);
  if (!stats) return [];
  const indexWrittenAt = lstatSync(join(gitDir, 'index'), { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
  return !hasGitRun || indexWrittenAt < stats.mtimeMs ? [path] : [];
}
