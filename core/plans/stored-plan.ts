import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { Repository } from '../git/repository';
import { Disk } from '../journal/disk';
import { hasUnconfirmedPush, readEntry } from '../journal/entries';
import { documents, storeIdSchema } from '../journal/store';
import { editCardSchema, editOperationSchema, editRunSchema } from '../schemas/edit';
import { english, msg } from '../schemas/message';
import { operationSchema } from '../schemas/operation';
import { type Card, cardSchema, planSchema } from '../schemas/plan';
import { Refusal, refusalSchema } from '../schemas/refusal';

export const planOperationSchema = z.discriminatedUnion('kind', [
  ...operationSchema.options,
  editOperationSchema,
]);
/** What a plan does: a Git operation, or an edit. */
export type PlanOperation = z.infer<typeof planOperationSchema>;

const storedPlanSchema = planSchema
  .pick({ origin: true, reason: true, failure: true, conflictedWork: true })
  .extend({
    id: storeIdSchema,
    operation: planOperationSchema,
    createdAt: z.iso.datetime(),
    /** Once its journal entry exists, that decides the state. */
    state: z.enum(['pending', 'rejected', 'stale', 'failed']),
    entry: storeIdSchema.nullable(),
    worktreeKey: z.string(),
    /** Where HEAD was, which tells most stale plans without a rehearsal. */
    head: z.string(),
    /** A record of what was proposed. A plan that can still be approved never shows it. */
    card: cardSchema,
    /** The same for an edit's own card, and how its checks went. */
    edit: z.object({ card: editCardSchema, run: editRunSchema.nullable() }).optional(),
    /** Left out by release 0.1.0, which worked a card's `version` out differently. */
    cardFormat: z.literal(2).optional(),
    /** Why a submodule could not follow. */
    leftBehind: refusalSchema.optional(),
    /** Its checks have begun. Their process may have died since. */
    checking: z.boolean().optional(),
  });
export type StoredPlan = z.infer<typeof storedPlanSchema>;

export const planFiles = documents('plans', '.json', storedPlanSchema);

export function readStoredPlan(repository: Repository, id: string): StoredPlan {
  const plan = planFiles.read(repository, id);
  if (plan?.id === id) return plan;
  throw new Refusal('not_found', msg`There is no plan ${id}.`, msg`List the plans to find its id.`);
}

export async function updateStoredPlan(
  repository: Repository,
  id: string | null,
  change: Partial<StoredPlan>,
) {
  const plan = id === null ? null : planFiles.read(repository, id);
  if (plan) await planFiles.write(repository, plan.id, { ...plan, ...change });
}

/** A run that was put back counts as never begun, and so does one that still has to push. */
export function hasBegun(repository: Repository, plan: StoredPlan): boolean {
  const entry = readEntry(repository, plan.entry);
  return (
    entry !== null && entry.state !== 'failed' && entry.state !== 'aborted' && !hasUnconfirmedPush(entry)
  );
}

function outcomeOf({ summary, undoable, preview }: Card) {
  const { conflicts, resultTree, droppedCommits, rewrittenCommits, publishedCommits, filesAtRisk, graph } =
    preview;
  // Where no commit shows the result, as in a push or a dropped stash, only the summary says what is meant.
  const subject = undoable && graph.now.length + graph.after.length > 0 ? '' : english(summary);
  return [subject, conflicts, resultTree, droppedCommits, rewrittenCommits, publishedCommits, filesAtRisk];
}

/** Whether a card that was computed just now is the one that was proposed. */
export function isAsProposed({ root }: Repository, plan: StoredPlan, card: Card): boolean {
  if (plan.cardFormat || card.version === plan.card.version) return card.version === plan.card.version;
  const disk = new Disk(root);
  const isOlder = (path: string) => (disk.file(path)?.mtimeMs ?? 0) <= Date.parse(plan.createdAt);
  return isDeepStrictEqual(outcomeOf(card), outcomeOf(plan.card)) && card.preview.filesAtRisk.every(isOlder);
}

export function stalePlan(): Refusal {
  return new Refusal(
    'stale',
    msg`A branch or file that this plan depends on has changed since it was rehearsed.`,
    msg`Rehearse it again, and look at the new card.`,
  );
}
