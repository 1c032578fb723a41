import type { Repository } from '../git/repository';
import { loadEditedFiles } from '../plans/operations/edit';
import type { CheckedBatch, EditCard, EditOperation, EditProgress, EditRun } from '../schemas/edit';
import type { CheckResult } from '../schemas/verification';
import { readSettings } from '../settings/settings';
import { joinBatches } from './batches';
import { blocksEdit } from './verify/run-checks';
import { verifyEdit } from './verify/verify';

interface CheckOptions {
  card: EditCard;
  signal?: AbortSignal | undefined;
  onProgress(progress: EditProgress): void;
}

/**
 * Checks each batch on top of the earlier ones, in a scratch copy. A failing batch is merged into the next,
 * since it may only need that one, as when a function changes before its callers. So only the last result can
 * be a failure.
 */
export async function checkBatches(
  repository: Repository,
  { files, batches }: EditOperation,
  { card, signal, onProgress }: CheckOptions,
): Promise<CheckedBatch[]> {
  const ready = await loadEditedFiles({ repository, signal }, files);
  const ownTests = card.files.filter(({ flags }) => flags.includes('test')).map(({ path }) => path);
  const checked: CheckedBatch[] = [];
  let firstWaiting = 0;
  for (const index of batches.keys()) {
    const included = new Set(joinBatches(batches.slice(0, index + 1)).paths);
    const changes = ready
      .filter(({ path }) => included.has(path))
      .flatMap(({ path, before, bytes, mode }) => [
        ...(before && before.path !== path ? [{ path: before.path, bytes: null }] : []),
        { path, bytes, executable: (mode & 0o100) !== 0 },
      ]);
    const gone = new Set(changes.filter(({ bytes }) => !bytes).map(({ path }) => path));
    const tests = new Set([...ownTests.filter((path) => included.has(path)), ...card.affected.tests]);
    const report = await verifyEdit(repository, {
      // Deletions come first, because a folder may replace a deleted file of the same name.
      changes: changes.toSorted((one, other) => Number(gone.has(other.path)) - Number(gone.has(one.path))),
      relatedTests: [...tests.difference(gone)],
      timeLimitMs: readSettings(repository)['edits.timeLimitSeconds'] * 1000,
      fingerprint: card.setup.fingerprint,
      signal,
      onProgress: ({ checks }) =>
        onProgress({ stage: 'checking', batch: index + 1, batchCount: batches.length, checks }),
    });
    if (report.outcome === 'failed' && index < batches.length - 1) continue;
    checked.push({ ...joinBatches(batches.slice(firstWaiting, index + 1)), report });
    firstWaiting = index + 1;
  }
  return checked;
}

/** Returns the checks that stopped an edit from being applied. */
export function failedChecks(run: EditRun | null): CheckResult[] {
  return run?.batches.at(-1)?.report.checks.filter(blocksEdit) ?? [];
}
