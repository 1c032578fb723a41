import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { requireWorkPath } from '../../git/files/work-paths';
import { Disk, withoutBlocking } from '../../journal/disk';
import { requireNothingInProgress } from '../../journal/preconditions';
import type { RepositoryContext } from '../../journal/repository-state';
import { restore } from '../../journal/restore';
import { absent, emptyState } from '../../journal/stored-state';
import { keepAsFile, type Transaction } from '../../journal/transaction';
import type { EditedFile, EditOperation } from '../../schemas/edit';
import { msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import { firstLineOf } from '../names';
import type { Rehearsal } from '../rehearsal';
import type { OperationDeclaration } from './declaration';
import { rehearseCheckpoints } from './edit-commits';
import { diffOfEdit, type LoadedFile } from './edit-trees';
import { createBranchCommand, featureBranchFor } from './feature-branch';

const newFileMode = 0o644;

/** Returns a file's path, and its old path too if it is renamed. */
export function pathsOf({ path, before }: Pick<EditedFile, 'path' | 'before'>): string[] {
  return before && before.path !== path ? [before.path, path] : [path];
}

function titleOf({ summary }: EditOperation): string {
  return summary.split(/[\r\n]/, 1)[0] ?? '';
}

function changedSince(path: string): Refusal {
  return new Refusal(
    'stale',
    msg`${path} has changed since this edit was proposed.`,
    msg`Rehearse it again, and look at the new card.`,
  );
}

/** Loads the bytes of an edit's files, before and after. Refuses if a file on disk is not the one that was edited. */
export async function loadEditedFiles(
  { repository, signal }: Omit<RepositoryContext, 'state'>,
  files: readonly EditedFile[],
) {
  const disk = new Disk(repository.root);
  const ready: LoadedFile[] = [];
  for await (const file of withoutBlocking(files, signal)) {
    const { path, before, content, modeOf } = file;
    for (const name of pathsOf(file).concat(modeOf ?? [])) requireWorkPath(name);
    const stats = before && disk.file(before.path);
    const original = before && stats?.isFile() ? readFileSync(join(disk.root, before.path)) : null;
    if (before && (!original || hash('sha256', original) !== before.sha256)) throw changedSince(before.path);
    if (path !== before?.path && disk.file(path)) throw changedSince(path);
    const bytes = content === null ? null : Buffer.from(content, 'base64');
    const mode = (modeOf ? disk.file(modeOf) : stats)?.mode ?? newFileMode;
    ready.push({ ...file, original, bytes, mode: mode & 0o777 });
  }

  const own = new Set(files.flatMap(pathsOf));
  const obstacle = (await disk.withObstacles(own, signal)).find((path) => !own.has(path));
  if (obstacle === undefined) return ready;
  throw new Refusal(
    'invalid_argument',
    msg`${obstacle} stands where the edit needs a file or a folder of its own.`,
    msg`Choose another name, or delete that file in the same edit.`,
  );
}

async function writeFiles(
  transaction: Transaction,
  { state }: RepositoryContext,
  files: readonly LoadedFile[],
): Promise<void> {
  const target = emptyState();
  for (const path of files.flatMap(pathsOf)) target.files.set(path, absent);
  for (const { path, bytes, mode } of files) {
    if (bytes) target.files.set(path, await keepAsFile(transaction, bytes, mode));
  }
  await restore(transaction, target, state);
}

/** Rehearses writing an edit's files. core/edits decides beforehand whether that is allowed, and runs the checks. */
async function rehearseEdit(context: RepositoryContext, operation: EditOperation): Promise<Rehearsal> {
  const { state } = context;
  requireNothingInProgress(state);
  const files = await loadEditedFiles(context, operation.files);
  const title = titleOf(operation);
  const branch = await featureBranchFor(context, title);
  const batches = operation.batches.map(({ name, paths }) => ({
    name,
    files: files.filter(({ path }) => paths.includes(path)),
  }));
  const checkpoints = operation.commit
    ? await rehearseCheckpoints(context, operation.summary, batches)
    : null;
  const head = { ref: branch ?? state.head.ref, commit: checkpoints?.result ?? state.head.commit };
  const writes = files.flatMap(pathsOf);

  return {
    summary: files.length === 1 ? msg`Edit 1 file: ${title}` : msg`Edit ${files.length} files: ${title}`,
    commands: [...(branch ? [createBranchCommand(branch)] : []), ...(checkpoints?.commands ?? [])],
    optionalCommands: ['commit'],
    subjects: checkpoints ? batches.map(() => firstLineOf(operation.summary)) : [],
    head,
    refs: new Map(head.ref && (branch || checkpoints) ? [[head.ref, head.commit]] : []),
    ...checkpoints?.rehearsal,
    dependsOn: files.map(({ mode }) => mode),
    diff: await diffOfEdit(context, files),
    writes,
    saves: files.flatMap((file) => (file.bytes ? pathsOf(file) : [])),
    async run(transaction, options) {
      if (branch) {
        const onBranch = {
          head: { ...state.head, ref: branch },
          refs: new Map([[branch, state.head.commit]]),
        };
        await restore(transaction, { ...emptyState(), ...onBranch }, state);
      }
      for (const [index, batch] of batches.entries()) {
        await writeFiles(transaction, context, batch.files);
        await checkpoints?.commit(transaction, index, options);
      }
    },
  };
}

export const editOperation: OperationDeclaration<'edit'> = {
  rehearse: rehearseEdit,
  traits: () => ({ previewsWorkingFiles: true, needsChecks: true }),
};
