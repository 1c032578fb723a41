import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { readObjects } from '../git/commands/cat-file';
import { listChangedFiles, readPatch } from '../git/commands/diff';
import type { Repository } from '../git/repository';
import type { ChangedFile, LineSelection } from '../schemas/git';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { linesOfHunks } from './apply-lines';
import { compareAsUtf16, type LinePatch } from './utf16';

export interface SelectedLines {
  file: ChangedFile;
  patch: LinePatch;
  /** Every changed line of the file is selected. */
  isWhole: boolean;
}

type Side = 'staged' | 'unstaged';

async function findChange(repository: Repository, kind: Side, path: string) {
  const among = async (paths: string[]) =>
    (await listChangedFiles(repository, { kind }, { paths, asConfigured: true })).find(
      (file) => file.path === path,
    );
  const file = await among([path]);
  // Seen alone, the new name of a renamed file looks like an added one.
  return file?.status === 'added' ? among([]) : file;
}

function isPlainFile({ status, oldMode, newMode }: ChangedFile): boolean {
  return status !== 'conflicted' && [oldMode, newMode].every((mode) => !mode || mode.startsWith('100'));
}

/** Reads a blob, or returns no bytes for a side that has no such file. */
export async function readSide(repository: Repository, id: string | null): Promise<Buffer> {
  if (id === null) return Buffer.alloc(0);
  const bytes = (await readObjects(repository, [id])).get(id);
  if (bytes) return bytes;
  throw new Refusal('not_found', msg`This clone lacks the object ${id}.`, msg`Fetch, then try again.`);
}

/** Reads a file's diff, and refuses unless it has this version. */
export async function readUnchanged(
  repository: Repository,
  side: Side,
  { path, version }: Pick<LineSelection, 'path' | 'version'>,
) {
  const file = await findChange(repository, side, path);
  const patch = file && (await readPatch(repository, { kind: side }, file));
  if (file && patch?.version === version) return { file, patch };
  throw new Refusal(
    'stale',
    msg`${path} has changed since those lines were selected.`,
    msg`Look at its diff again, and select the lines anew.`,
  );
}

async function readUtf16Patch(
  repository: Repository,
  side: Side,
  file: ChangedFile,
  selection: LineSelection,
) {
  const before = await readSide(repository, file.oldId);
  const after =
    side === 'unstaged' && file.status !== 'deleted'
      ? await readFile(join(repository.root, file.path))
      : await readSide(repository, file.newId);
  // Checked again, since the file may have been saved after Git read it.
  return compareAsUtf16((await readUnchanged(repository, side, selection)).patch, before, after);
}

export function cannotSplit(path: string): Refusal {
  return new Refusal(
    'invalid_argument',
    msg`The change to ${path} cannot be split into lines.`,
    msg`Stage, unstage or discard the whole file.`,
  );
}

/** Reads the diff in which a selection was made. Refuses if either side has changed since. */
export async function readSelectedLines(
  repository: Repository,
  side: Side,
  selection: LineSelection,
): Promise<SelectedLines> {
  const { path } = selection;
  const { file, patch: fromGit } = await readUnchanged(repository, side, selection);
  const patch = fromGit.binary ? await readUtf16Patch(repository, side, file, selection) : fromGit;
  if (!patch || !isPlainFile(file)) throw cannotSplit(path);
  const changed = linesOfHunks(patch.hunks);
  const sides = (['removed', 'added'] as const).map((kind) => ({
    picked: new Set(selection[kind]),
    all: new Set(changed[kind]),
  }));
  if (
    sides.every(({ picked }) => picked.size === 0) ||
    sides.some(({ picked, all }) => !picked.isSubsetOf(all))
  ) {
    throw new Refusal(
      'invalid_argument',
      msg`Those are not changed lines of ${path}.`,
      msg`Show whitespace changes if they are hidden, and select added or removed lines.`,
    );
  }
  return { file, patch, isWhole: sides.every(({ picked, all }) => picked.size === all.size) };
}
