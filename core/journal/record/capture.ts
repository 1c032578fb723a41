/* Reads a working tree's state and copies its content into the store. Nothing here takes a lock or runs a hook. */

import { readObjectSizes, readObjects } from '../../git/commands/cat-file';
import { listAutostashes } from '../../git/commands/saved-versions';
import { isWorkPath } from '../../git/files/work-paths';
import type { Repository } from '../../git/repository';
import { streamGit } from '../../git/run';
import { mayBeGarbled } from '../../schemas/paths';
import { hasCode } from '../../schemas/refusal';
import { keepFiles, largeFileBytes, megabyte, requireRoom } from '../content';
import { Disk, withoutBlocking } from '../disk';
import { worktreeKey } from '../entries';
import { keepRemovedCommits, keepUnpushed } from '../packs';
import { readFile } from '../read-files';
import { type RepositoryState, remoteTrackingTips } from '../repository-state';
import { listRetained } from '../retained-files';
import { blobsIn, configOf, tagsAmong } from '../snapshot';
import { identifyStop, listWrittenByGit } from '../stop';
import { storedFiles, versionOf, writeStored } from '../store';
import { absent, type Files, rawFiles } from '../stored-state';
import { settleMs } from '../unrelated-files';
import { latestName, type OpenRecord } from './chain';
import { chooseFiles, ownFlags } from './choose-files';
import { readPrivateModes } from './private-modes';
import { type RecordedState, tipsOf } from './state';

const blobsPerRead = 64;

/** Reads the state to record. It hashes the files whose stamps have changed since `previous`, and copies none. */
export async function captureState(
  repository: Repository,
  state: RepositoryState,
  previous: OpenRecord | null,
) {
  const readAt = Date.now();
  const { status, skipped } = await chooseFiles(repository, state, previous?.state.status);
  const disk = new Disk(repository.root);
  const [files, stamps]: [Files, Map<string, string>] = [new Map(), new Map()];
  for await (const path of withoutBlocking(status.keys())) {
    try {
      const [stamp, stats] = [disk.stamp(path), disk.file(path)];
      const cached = previous?.stamps.get(path) === stamp && previous.state.files.get(path);
      const file = cached || (stats ? await readFile(repository, disk, path) : absent);
      files.set(path, file.kind === 'absent' ? absent : file);
      if (stats && stats.ctimeMs < readAt - settleMs) stamps.set(path, stamp);
    } catch (error) {
      if (!hasCode(error, 'EACCES', 'EPERM', 'EBUSY', 'ENOENT')) throw error;
      skipped.set(path, 'unreadable');
      status.delete(path);
    }
  }
  const recorded: RecordedState = {
    ...{ head: state.head, stashes: state.stashes, merge: state.merge, files, status, skipped },
    refs: new Map([...state.refs].filter(([name]) => !name.startsWith('refs/remotes/'))),
    config: configOf(state, []),
    staged: new Map([...state.staged].filter(([path]) => isWorkPath(path) && !mayBeGarbled(path))),
    flags: ownFlags(state),
    folders: disk.folderModes(files.keys()),
    modes: await readPrivateModes(repository, { head: state.head, status }, previous?.state),
    stop: await identifyStop(repository, state.operation),
    autostashes: await listAutostashes(repository, () => {}),
  };
  return { recorded, stamps, writtenByGit: listWrittenByGit(repository, state) };
}

/** Copies staged blobs out of Git, which prunes them once they leave the index. Most are in the store as files. */
async function keepStagedBlobs(repository: Repository, { staged, skipped }: RecordedState): Promise<void> {
  const find = storedFiles(repository, 'kept');
  const ids = [...staged].flatMap(([path, { stages }]) => (skipped.has(path) ? [] : blobsIn(stages)));
  const largest = largeFileBytes(repository);
  const sizes = await readObjectSizes(
    repository,
    [...new Set(ids)].filter((id) => !find(id)),
  );
  const { small = [], large = [] } = Object.groupBy(sizes, ([, size]) =>
    size > largest ? 'left' : size > megabyte ? 'large' : 'small',
  );
  requireRoom(
    repository.commonDir,
    [...small, ...large].reduce((sum, [, size]) => sum + size, 0),
  );
  for (const [id] of large)
    await writeStored(repository, 'kept', id, streamGit(repository, ['cat-file', 'blob', id]), {
      sync: false,
    });
  while (small.length > 0) {
    const batch = small.splice(0, blobsPerRead).map(([id]) => id);
    for (const [id, bytes] of await readObjects(repository, batch))
      await writeStored(repository, 'kept', id, [bytes], { sync: false });
  }
}

/**
 * Copies the content that the store lacks, and returns the files that changed meanwhile. Such a file is
 * recorded as `previous` had it, or else as left out.
 */
export async function keepContent(
  repository: Repository,
  recorded: RecordedState,
  previous: OpenRecord | null,
) {
  const { files, status, skipped } = recorded;
  const raw = rawFiles(files);
  await keepFiles(
    repository,
    raw.map(([path, file]) => ({ path: file.spelling ?? path, file, isInTheWay: false })),
    { mayMove: false, bytesToRewrite: 0 },
  );
  const find = storedFiles(repository, 'kept');
  const missed = raw.filter(([, { id }]) => !find(id)).map(([path]) => path);
  for (const path of missed) {
    const earlier = previous?.state.files.get(path);
    if (earlier && 'id' in earlier && find(earlier.id)) files.set(path, earlier);
    else {
      files.delete(path);
      status.delete(path);
      skipped.set(path, 'unreadable');
    }
  }
  await keepStagedBlobs(repository, recorded);
  return missed;
}

/** Packs the commits that only this repository has, for the record `id`. Returns the packs, and whether some commits are in none. */
export async function keepCommits(
  repository: Repository,
  id: string,
  state: RepositoryState,
  recorded: RecordedState,
  previous: OpenRecord | null,
) {
  const [tips, earlier] = [tipsOf(recorded), previous ? tipsOf(previous.state) : []];
  const held = listRetained(repository, latestName(worktreeKey(repository))).filter((name) =>
    name.endsWith('.pack'),
  );
  const pushed = remoteTrackingTips(state);
  const packedTips = versionOf([tips, pushed]);
  if (previous?.packedTips === packedTips)
    return { packs: held, packedTips, lacksCommits: previous.lacksCommits };
  try {
    // A commit that was pushed has no pack yet, and the remote's branch may be deleted next.
    await keepRemovedCommits(repository, id, { tips: earlier, staying: tips, defaultBranches: pushed });
    const branches = new Map(recorded.refs.entries().filter(([name]) => !name.startsWith('refs/tags/')));
    const { packs, isComplete } = await keepUnpushed(repository, id, {
      tips,
      withoutTags: tipsOf({ ...recorded, refs: branches }),
      pushed,
      tags: tagsAmong(recorded.refs),
    });
    return { packs, packedTips, lacksCommits: !isComplete };
  } catch (error) {
    // Missing objects must not keep the files from being recorded.
    if (hasCode(error, 'git_failed')) return { packs: held, lacksCommits: true };
    throw error;
  }
}
