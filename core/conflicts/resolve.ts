import { constants, mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { removeFromIndex, stageFromDisk } from '../git/commands/update-index';
import type { WriteLock } from '../git/lock';
import type { Repository } from '../git/repository';
import { writeGit } from '../git/run';
import { Disk } from '../journal/disk';
import { transact } from '../journal/transact';
import { isAmong } from '../schemas/changes';
import type { Resolution, SideName } from '../schemas/conflict';
import { submoduleMode } from '../schemas/git';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { editedBytes, findEditorEncoding } from './edited-bytes';
import { readConflictState } from './file';
import { findRenames } from './renames';
import { type ConflictStages, listStages } from './stages';

async function takeSide(
  lock: WriteLock,
  path: string,
  stages: ConflictStages,
  side: SideName,
): Promise<void> {
  const stage = stages[side];
  // A submodule's own files are never ours to remove or rewrite.
  const isSubmodule = Object.values(stages).some(({ mode }) => mode === submoduleMode);
  if (!stage) {
    if (isSubmodule) await removeFromIndex(lock, [path]);
    else await writeGit(lock, ['rm', '--force', '--quiet'], { paths: [path] });
    return;
  }
  await writeGit(lock, ['update-index', '-z', '--index-info'], {
    input: `${stage.mode} ${stage.id}\t${path}\0`,
  });
  if (!isSubmodule)
    await writeGit(lock, ['checkout-index', '--force', '--index', '-z', '--stdin'], { input: `${path}\0` });
}

/** Lists the conflicted paths that are names of this same file, each with its stages. */
async function namesOf(
  repository: Repository,
  all: Map<string, ConflictStages>,
  path: string,
): Promise<Map<string, ConflictStages>> {
  const { ours, theirs } = all.get(path) ?? {};
  const renames = ours && theirs ? [] : await findRenames(repository, path);
  const names = new Set([path, ...renames.flatMap(({ from, to }) => [from, to])]);
  // Another name with both sides present is a conflict of its own.
  return new Map(
    [...all].filter(
      ([name, stages]) => name === path || (names.has(name) && !(stages.ours && stages.theirs)),
    ),
  );
}

/** Resolves one file, as a journal entry. `version` is that of the conflict that the person saw. */
export async function resolveConflict(
  repository: Repository,
  path: string,
  version: string,
  resolution: Resolution,
) {
  const names = await namesOf(repository, await listStages(repository), path);
  const isDraft = resolution.kind === 'text' && !resolution.resolved;
  const summary = isDraft ? msg`Edit the conflict in ${path}` : msg`Resolve ${path}`;

  const files = await new Disk(repository.root).filesInTheWayOf(names.keys());
  await transact(
    repository,
    { summary, commands: ['update-index'], files, staged: [...names.keys()] },
    async (lock) => {
      const { onDisk, version: current } = await readConflictState(repository, path);
      if (current !== version) {
        throw new Refusal(
          'stale',
          msg`${path} changed on disk after it was opened here.`,
          msg`Load it again, and check the result.`,
        );
      }
      if (resolution.kind === 'side') {
        for (const [name, stages] of names) await takeSide(lock, name, stages, resolution.side);
        return;
      }
      if (resolution.kind === 'text') {
        const file = join(repository.root, path);
        const original = onDisk.kind === 'bytes' ? onDisk.bytes : Buffer.alloc(0);
        const bytes = editedBytes(
          original,
          resolution.text,
          await findEditorEncoding(repository, path, original),
        );
        await mkdir(dirname(file), { recursive: true });
        await writeFile(file, bytes, {
          flag: constants.O_WRONLY | constants.O_CREAT | constants.O_TRUNC | constants.O_NOFOLLOW,
        });
      }
      if (!isDraft) await stageFromDisk(lock, [path]);
    },
  );
}

/** Resolves the conflicted files among `paths`, which may name folders, with one side's version, as one journal entry. */
export async function takeSideOfFiles(repository: Repository, paths: readonly string[], side: SideName) {
  const [all, wanted] = [await listStages(repository), new Set(paths)];
  const chosen = [...all.keys()].filter((path) => isAmong(wanted, path));
  const names = new Map<string, ConflictStages>();
  for (const path of chosen)
    if (!names.has(path))
      for (const [name, stages] of await namesOf(repository, all, path)) names.set(name, stages);
  const stale = new Refusal(
    'stale',
    msg`These files are no longer in conflict as they were.`,
    msg`Look at the list again.`,
  );
  if (!chosen[0]) throw stale;
  const summary = chosen.length === 1 ? msg`Resolve ${chosen[0]}` : msg`Resolve ${chosen.length} files`;
  const files = await new Disk(repository.root).filesInTheWayOf(names.keys());
  await transact(
    repository,
    { summary, commands: ['update-index'], files, staged: [...names.keys()] },
    async (lock) => {
      const now = await listStages(repository);
      if ([...names].some(([name, stages]) => !isDeepStrictEqual(now.get(name), stages))) throw stale;
      for (const [name, stages] of names) await takeSide(lock, name, stages, side);
    },
  );
}
