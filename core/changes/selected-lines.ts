import { listChangedFiles, readPatch } from '../git/diff';
import type { Patch } from '../git/patch';
import type { Repository } from '../git/repository';
import type { ChangedFile, LineSelection } from '../schemas/git';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { linesOfHunks } from './apply-lines';

export interface SelectedLines {
  file: ChangedFile;
  patch: Patch;
  /** No changed line of the file is left out. */
  isWhole: boolean;
}

type Side = 'staged' | 'unstaged';

async function findChange(repository: Repository, kind: Side, path: string) {
  const among = async (paths: string[]) =>
    (await listChangedFiles(repository, { kind }, { paths })).find((file) => file.path === path);
  const file = await among([path]);
  // Seen alone, the new name of a renamed file looks like an added one.
  return file?.status === 'added' ? among([]) : file;
}

function isPlainFile({ status, oldMode, newMode }: ChangedFile): boolean {
  return status !== 'conflicted' && [oldMode, newMode].every((mode) => !mode || mode.startsWith('100'));
}

/** The diff that a selection was made in. Refuses if either side has changed since. */
export async function readSelectedLines(
  repository: Repository,
  side: Side,
  selection: LineSelection,
): Promise<SelectedLines> {
  const { path } = selection;
  const file = await findChange(repository, side, path);
  const patch = file && (await readPatch(repository, { kind: side }, file));
  if (!file || patch?.version !== selection.version) {
    throw new Refusal(
      'stale',
      msg`${path} has changed since those lines were selected.`,
      msg`Look at its diff again, and select the lines anew.`,
    );
  }
  if (patch.binary || !isPlainFile(file)) {
    throw new Refusal(
      'invalid_argument',
      msg`The change to ${path} cannot be split into lines.`,
      msg`Stage, unstage or discard the whole file.`,
    );
  }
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
