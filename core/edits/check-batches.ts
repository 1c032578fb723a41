import type { Repository } from '../git/repository';
import { loadEditedFiles } from '../plans/operations/edit';
import type { CheckedBatch, EditCard, EditOperation, EditProgress, EditRun } from '../schemas/edit';
import type { CheckResult } from '../schemas/verification';
import { readSettings } from '../settings/settings';
import { joinBatches } from './batches';
import { stopsEdit } from './verify/run-checks';
import { verifyEdit } from './verify/verify';

interface Checking {
  card: EditCard;
  signal?: AbortSignal | undefined;
  onProgress(progress: EditProgress): void;
}

/**
 * Checks each batch on top of those before it, in a scratch copy. One that fails may only lack the next, as
 * when a function changes before its callers, so it joins that one. Only the last result can be a failure.
 */
export async function checkBatches(
  repository: Repository,
  { files, batches }: EditOperation,
  { card, signal, onProgress }: Checking,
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
      // A deleted file may make way for a folder of its name.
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

/** The checks that kept an edit from the working tree. */
export function failedChecks(run: EditRun | null): CheckResult[] {
  return run?.batches.at(-1)?.report.checks.filter(stopsEdit) ?? [];
}
