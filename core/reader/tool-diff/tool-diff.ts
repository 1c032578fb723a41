import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { listChangedFiles } from '../../git/commands/diff';
import { readTreeEntries } from '../../git/commands/diff-tree';
import { fetchMissingObjects } from '../../git/commands/missing-objects';
import { openPatchReader } from '../../git/commands/patches';
import { findCommit } from '../../git/commands/rev-parse';
import { applyHunks, type Patch } from '../../git/formats/patch';
import type { Repository } from '../../git/repository';
import { type ChangedFile, type Comparison, submoduleMode } from '../../schemas/git';
import { type Message, msg } from '../../schemas/message';
import { isWithin, mayBeGarbled } from '../../schemas/paths';
import {
  type DiffFile,
  type DiffResult,
  mostResultCharacters,
  type WithheldFile,
} from '../../schemas/reading';
import { type FileBytes, type FileSource, readBlobs, readFileBytes } from '../file-bytes';
import { maxSharedBytes, type Policy } from '../policy/policy';
import { toTextFile } from '../read-text';
import { countChanges, formatPart, splitIntoParts, type TextSides } from './hunks';

const filesPerPage = 50;
/** `skip` encodes the index of a file and of a part in it, so that a page need not compute the pages before it. */
const skipPerFile = 1_000_000;

type FileVersion = Omit<FileSource, 'path'>;

async function versionsOf(
  { repository, signal }: Policy,
  comparison: Comparison,
): Promise<Record<'before' | 'after', FileVersion>> {
  if (comparison.kind === 'commits')
    return { before: { rev: comparison.from ?? undefined }, after: { rev: comparison.to } };
  if (comparison.kind === 'unstaged') return { before: { stage: 0 }, after: {} };
  const rev = (await findCommit(repository, 'HEAD', signal)) ?? undefined;
  return { before: { rev }, after: comparison.kind === 'staged' ? { stage: 0 } : {} };
}

export function describeChange({ path, oldPath, status }: ChangedFile) {
  return { path, ...(oldPath === path ? {} : { oldPath }), status };
}

function noteFor({ status, oldMode, newMode, oldId, newId }: ChangedFile): Message | undefined {
  if (oldMode === submoduleMode || newMode === submoduleMode) {
    return msg`A submodule, from ${oldId ?? '-'} to ${newId ?? '-'}.`;
  }
  if (status === 'conflicted') return msg`It has conflicts that are not resolved yet.`;
  return oldMode && newMode && oldMode !== newMode
    ? msg`Its mode changed from ${oldMode} to ${newMode}.`
    : undefined;
}

function isLargeOnDisk({ root }: Repository, path: string): boolean {
  try {
    return lstatSync(join(root, path)).size > maxSharedBytes;
  } catch {
    return false;
  }
}

/** Reads the patch and both sides of some files under the policy. A file is withheld whole if either side is. */
async function createSidesReader(
  policy: Policy,
  comparison: Comparison,
  files: readonly ChangedFile[],
  earlierTip: string | undefined,
) {
  const { repository, signal } = policy;
  const options = { maxBytes: maxSharedBytes, signal };
  const ids = files.flatMap(({ oldMode, oldId, newMode, newId }) => [
    ...(oldId && oldMode !== submoduleMode ? [oldId] : []),
    ...(newId && newMode !== submoduleMode ? [newId] : []),
  ]);
  const lacking = await fetchMissingObjects(repository, ids, signal);
  const oldPaths = files.map(({ oldPath }) => oldPath);
  const [versions, blob, earlier] = await Promise.all([
    versionsOf(policy, comparison),
    readBlobs(
      repository,
      ids.filter((id) => !lacking.has(id)),
      options,
    ),
    earlierTip ? readTreeEntries(repository, earlierTip, oldPaths, signal) : undefined,
  ]);
  const isOnDisk = comparison.kind === 'unstaged' || comparison.kind === 'uncommitted';
  const stored = (id: string | null, mode: string | null): FileBytes =>
    id && mode !== submoduleMode ? blob(id) : { kind: 'missing' };

  const isReadable = ({ path, oldId, oldMode, newId, newMode }: ChangedFile) =>
    !policy.withholds(path) &&
    !(isOnDisk && isLargeOnDisk(repository, path)) &&
    [stored(oldId, oldMode), stored(newId, newMode)].every(
      ({ kind }) => kind === 'bytes' || kind === 'missing',
    );
  const patches = openPatchReader(repository, comparison, files.filter(isReadable), {
    // A working file can grow as Git converts it.
    fileBytes: 4 * maxSharedBytes,
    signal,
  });

  async function read(file: ChangedFile): Promise<{ sides: TextSides; patch: Patch | null } | WithheldFile> {
    const { path, oldPath, status } = file;
    const reason = policy.withholds(path) ?? policy.withholds(oldPath);
    if (reason) return { path, reason };
    // Git compares a conflicted working file with our side.
    const ours = comparison.kind === 'unstaged' && status === 'conflicted' ? { stage: 2 } : {};
    const isAsEarlier = earlier?.get(oldPath) === `${file.oldMode} ${file.oldId}`;
    const sources = {
      before: { path: oldPath, ...(isAsEarlier ? { rev: earlierTip } : versions.before), ...ours },
      after: { path, ...versions.after },
    };
    const found = {
      before: stored(file.oldId, file.oldMode),
      after:
        isOnDisk && status !== 'deleted'
          ? await readFileBytes(repository, { path }, options)
          : stored(file.newId, file.newMode),
    };
    const sides: TextSides = { before: null, after: null };
    for (const side of ['before', 'after'] as const) {
      const verdict = await policy.judge(sources[side], found[side]);
      if (verdict.kind === 'text') sides[side] = toTextFile(sources[side], verdict);
      else if (verdict.kind !== 'missing') return { path, reason: verdict.kind };
    }
    const isUnmerged = comparison.kind === 'staged' && status === 'conflicted';
    // The same bytes can still differ for Git, if a rule for them is newer than the blob.
    if (isUnmerged || !(sides.before || sides.after) || (!isOnDisk && file.oldId === file.newId))
      return { sides, patch: null };
    const patch = await patches.read(file);
    const converted = isOnDisk && status !== 'typechange' && convertAsGitStores(patch, found);
    if (!converted || !sides.after) return { sides, patch };
    const verdict = await policy.judge(sources.after, { kind: 'bytes', bytes: converted });
    if (verdict.kind !== 'text')
      return { path, reason: verdict.kind === 'missing' ? 'unavailable' : verdict.kind };
    return { sides: { ...sides, after: toTextFile(sources.after, verdict), onDisk: sides.after }, patch };
  }
  return { read, [Symbol.asyncDispose]: patches.close };
}

/** A working file after its encoding, line ends, `ident` and clean filter, if those change it. */
function convertAsGitStores(
  patch: Patch,
  { before, after }: Record<'before' | 'after', FileBytes>,
): Buffer | null {
  if (patch.binary || after.kind !== 'bytes' || after.isLink) return null;
  const stored = applyHunks(before.kind === 'bytes' ? before.bytes : Buffer.alloc(0), patch.hunks);
  return stored.equals(after.bytes) ? null : stored;
}

/**
 * Lists the files as `git diff` does. The rename of a withheld file is always detected, whatever `diff.renames`
 * says.
 */
async function listShownFiles(policy: Policy, comparison: Comparison): Promise<ChangedFile[]> {
  const { repository, signal } = policy;
  const files = await listChangedFiles(repository, comparison, { signal, asConfigured: true });
  const losesWithheld = files.some(({ path, status }) => status === 'deleted' && policy.withholds(path));
  return losesWithheld ? listChangedFiles(repository, comparison, { signal }) : files;
}

/**
 * One page of a diff, as tools may see it. `path` is a file or a folder, or empty for everything. If the old side is a
 * scratch commit, a file that `earlierTip` also has is cited there, where the citation lasts.
 */
export async function readToolDiff(
  policy: Policy,
  comparison: Comparison,
  { path, skip, earlierTip }: { path: string; skip: number; earlierTip?: string | undefined },
): Promise<DiffResult> {
  const { repository } = policy;
  // The paths are filtered afterwards, since Git detects a rename only if it sees both names.
  const changed = (await listShownFiles(policy, comparison)).filter((file) =>
    [file.path, file.oldPath].some((name) => isWithin(name, path)),
  );
  const firstFile = Math.floor(skip / skipPerFile);
  const pageFiles = changed.slice(firstFile, firstFile + filesPerPage);
  await using reader = await createSidesReader(policy, comparison, pageFiles, earlierTip);
  const page: DiffResult = { files: [], withheld: [], totalFiles: changed.length, nextSkip: null };
  const isFull = () => JSON.stringify(page).length > mostResultCharacters;

  for (const [index, file] of pageFiles.entries()) {
    const fileSkip = (firstFile + index) * skipPerFile;
    if (isFull()) return { ...page, nextSkip: fileSkip };
    const read = await reader.read(file);
    if ('reason' in read) {
      page.withheld.push(read);
      continue;
    }
    const { sides, patch } = read;
    const parts = patch ? splitIntoParts(file.path, patch, sides) : [];
    if (parts.length === 0 && [file.path, file.oldPath].some(mayBeGarbled)) {
      page.withheld.push({ path: file.path, reason: 'unavailable' });
      continue;
    }
    const note = noteFor(file);
    const counts = countChanges(parts.flatMap(({ lines }) => lines));
    const shown: DiffFile = { ...describeChange(file), ...counts, ...(note ? { note } : {}), hunks: [] };
    if (sides.before?.unsure || sides.after?.unsure) shown.encodingUnsure = true;
    page.files.push(shown);
    for (const [number, part] of parts.entries()) {
      if (fileSkip + number < skip) continue;
      shown.hunks.push(formatPart(repository, part, sides));
      if (!isFull() || (index === 0 && shown.hunks.length === 1)) continue;
      shown.hunks.pop();
      if (shown.hunks.length === 0) page.files.pop();
      return { ...page, nextSkip: fileSkip + number };
    }
  }
  const nextFile = firstFile + pageFiles.length;
  return { ...page, nextSkip: nextFile < changed.length ? nextFile * skipPerFile : null };
}
