import type { Repository } from '../git/repository';
import { readDeclaredEncodings } from '../reader/declared-encoding';
import { canEditIn } from '../reader/decode-in-place';
import { sha256Of } from '../reader/file-bytes';
import { projectPath } from '../reader/paths';
import type { EditedFile, RequestedEdit } from '../schemas/edit';
import { msg } from '../schemas/message';
import { foldersOf } from '../schemas/paths';
import { Refusal } from '../schemas/refusal';
import { applyEdits, type DraftFiles, invalid, requireOneKind } from './apply-edits';
import { foldPath, Guardrails, nameCollision } from './guardrails';

const largestTotalBytes = 32 * 2 ** 20;

function requireDistinct(paths: readonly string[]): void {
  const spellings = new Map<string, string>();
  const folders = new Set(paths.flatMap(foldersOf));
  for (const path of [...folders, ...paths]) {
    const other = spellings.get(foldPath(path)) ?? path;
    if (other !== path) throw nameCollision(path, other);
    spellings.set(foldPath(path), path);
  }
  const both = paths.find((path) => folders.has(path));
  if (both !== undefined)
    throw invalid(msg`${both} would be both a file and a folder.`, msg`Choose another name.`);
}

/**
 * Converts the drafts to the edit's list of files. A move counts as a rename only if its old path ends up
 * free and its new path was free, so that no path belongs to two files.
 */
function editedFiles({ originals, drafts }: DraftFiles, edits: readonly RequestedEdit[]): EditedFile[] {
  const sourceOf = (path: string) => {
    const origin = drafts.get(path)?.origin;
    return origin && !originals.has(path) && !drafts.get(origin) ? origin : path;
  };
  const moved = new Set(
    drafts
      .keys()
      .filter((path) => sourceOf(path) !== path)
      .map(sourceOf),
  );
  return [...drafts].flatMap(([path, draft]) => {
    const source = sourceOf(path);
    const original = originals.get(source);
    const isSame =
      source === path && (original && draft ? original.equals(draft.bytes) : !original && !draft);
    if (isSame || moved.has(path)) return [];
    const reasons = edits.flatMap((edit) => ([path, source].includes(edit.path) && edit.reason) || []);
    return {
      path,
      before: original ? { path: source, sha256: sha256Of(original) } : null,
      ...(draft?.origin && draft.origin !== source && { modeOf: draft.origin }),
      content: draft ? draft.bytes.toString('base64') : null,
      reason: [...new Set(reasons)].join('\n'),
      loose: draft?.loose ?? false,
    };
  });
}

/**
 * Applies the requested edits in memory, in order, and returns the files that change. If one edit is refused,
 * they all are.
 */
export async function draftFiles(
  repository: Repository,
  requested: readonly RequestedEdit[],
  signal?: AbortSignal,
) {
  const edits = requested.map((edit) => ({
    ...edit,
    path: projectPath(edit.path),
    renameTo: edit.renameTo ? projectPath(edit.renameTo) || '.' : null,
  }));
  for (const edit of edits) requireOneKind(edit);
  const paths = [...new Set(edits.flatMap(({ path, renameTo }) => (renameTo ? [path, renameTo] : [path])))];
  const guardrails = await Guardrails.load(repository, signal);
  await guardrails.require(
    paths,
    edits.filter(({ renameTo }) => renameTo).map(({ path }) => path),
  );

  const { originals, drafts }: DraftFiles = { originals: new Map(), drafts: new Map() };
  let total = 0;
  for (const path of paths) {
    const bytes = await guardrails.read(path);
    if (bytes) originals.set(path, bytes);
    drafts.set(path, bytes && { origin: path, bytes, loose: false });
    total += bytes?.length ?? 0;
    if (total > largestTotalBytes) {
      throw new Refusal(
        'too_large',
        msg`The files of this edit hold more than 32 MB.`,
        msg`Propose it in parts.`,
      );
    }
  }
  const encodings = await readDeclaredEncodings(repository, [...paths], signal);
  const declared = new Map([...encodings].filter(([, encoding]) => canEditIn(encoding)));
  await applyEdits({ originals, drafts, declared }, edits, signal);
  requireDistinct([...drafts].flatMap(([path, draft]) => (draft ? path : [])));
  const files = editedFiles({ originals, drafts }, edits);
  if (files.length > 0) return files;
  throw invalid(msg`These edits change nothing.`, msg`Read the file again: the change may be there already.`);
}
