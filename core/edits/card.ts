import type { Repository } from '../git/repository';
import { runQuery } from '../graph/client';
import { versionOf } from '../journal/store';
import { loadEditedFiles, pathsOf } from '../plans/operations/edit';
import { featureBranchOf } from '../plans/operations/feature-branch';
import { readDeclaredEncodings } from '../reader/declared-encoding';
import {
  type ApprovalMode,
  type EditCard,
  type EditedFile,
  type EditOperation,
  editFlagSchema,
} from '../schemas/edit';
import { msg } from '../schemas/message';
import type { Card } from '../schemas/plan';
import { Refusal } from '../schemas/refusal';
import { readSettings } from '../settings/settings';
import { computeFileCard } from './file-card';
import { Guardrails } from './guardrails';
import { isRunByChecks } from './verify/check-files';
import { readVerificationSetup } from './verify/setup';

/**
 * Throws unless the guardrails allow every file. It is called at every step, because the stored queue is not
 * trusted and the rules may have changed.
 */
export async function requireAllowed(
  repository: Repository,
  files: readonly EditedFile[],
  signal?: AbortSignal,
) {
  const guardrails = await Guardrails.load(repository, signal);
  const renamed = files.flatMap(({ path, before }) => (before && before.path !== path ? before.path : []));
  await guardrails.require(files.flatMap(pathsOf), renamed);
  for (const { before } of files) if (before) await guardrails.read(before.path);
}

function requireConsistent({ files, batches }: EditOperation): void {
  const [touched, batched] = [files.flatMap(pathsOf), batches.flatMap(({ paths }) => paths)];
  const isBatched = batched.length === files.length && files.every(({ path }) => batched.includes(path));
  if (isBatched && new Set(touched).size === touched.length) return;
  throw new Refusal(
    'invalid_state',
    msg`The stored edit is damaged.`,
    msg`Rehearse it again, and look at the new card.`,
  );
}

/** Computes the card that shows an edit to the user. `plan` is the card from its rehearsal. */
export async function computeEditCard(
  repository: Repository,
  operation: EditOperation,
  { plan, approval, signal }: { plan: Card; approval: ApprovalMode; signal?: AbortSignal | undefined },
): Promise<EditCard> {
  requireConsistent(operation);
  await requireAllowed(repository, operation.files, signal);
  const ready = await loadEditedFiles({ repository, signal }, operation.files);
  const declared = await readDeclaredEncodings(
    repository,
    ready.map(({ path }) => path),
    signal,
  );
  const described = ready.map((file) => computeFileCard(file, operation.summary, declared.get(file.path)));
  const renamedTo = ready
    .filter(({ path, before }) => before && before.path !== path)
    .map(({ path }) => ({ path, lines: null }));
  const touched = [...described.map((file) => file.touched), ...renamedTo];
  const [setup, found] = await Promise.all([
    readVerificationSetup(repository),
    runQuery(repository, 'affectedBy', { files: touched }, { signal }).catch(Refusal.from),
  ]);
  signal?.throwIfAborted();

  const { modules = [], tests = [], ownTests = [], isCut } = found instanceof Refusal ? {} : found;
  const files = described.map(({ card }) => {
    const isTest = ownTests.includes(card.path) || ownTests.includes(card.oldPath);
    const raised = [isTest && 'test', isRunByChecks(setup, card.oldPath) && 'checks', ...card.flags];
    return { ...card, flags: editFlagSchema.options.filter((flag) => raised.includes(flag)) };
  });
  const commit = readSettings(repository)['edits.commitCheckpoints'];
  return {
    ...{ approval, files, commit, setup, batches: operation.batches, affected: { modules, tests } },
    version: versionOf([plan.version, setup.fingerprint, commit]),
    branch: featureBranchOf(plan),
    notes: [
      ...(found instanceof Refusal ? [msg`What this edit affects is not known: ${found.reason}`] : []),
      ...(isCut ? [msg`So much code depends on this edit that only part of it is listed.`] : []),
    ],
  };
}
