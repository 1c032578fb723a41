import type { Repository } from '../git/repository';
import { versionOf } from '../journal/store';
import { type ApprovalMode, type EditRequest, editRequestSchema } from '../schemas/edit';
import { readSettings } from '../settings/settings';

interface Queued {
  id: string;
  operation: EditRequest;
}

/**
 * The fingerprints of the edits that this process's assistant proposed, by plan id. A stored plan's origin
 * cannot be trusted for this: other programs share the queue, and it can arrive in an archive.
 */
const proposedByAssistant = new Map<string, string>();

function fingerprint({ operation: { summary, edits } }: Queued): string {
  return versionOf(editRequestSchema.parse({ summary, edits }));
}

export function markProposedByAssistant(plan: Queued): void {
  proposedByAssistant.set(plan.id, fingerprint(plan));
}

/** Uses up an edit's one automatic run. If that run is cancelled or refused, the user has to decide. */
export function clearAutoApproval(id: string): void {
  proposedByAssistant.delete(id);
}

/**
 * Checks whether an edit touches a `.gitignore`. Its rules keep files from tools, so the user must approve
 * any change to one.
 */
function changesIgnoreRules({ operation }: Queued): boolean {
  return operation.edits.some(({ path, renameTo }) =>
    /\.gitignore/i.test(`${path} ${renameTo}`.replace(/\p{Cf}/gu, '')),
  );
}

/**
 * Returns the approval mode for a plan. `auto` applies only to an edit that this process's assistant has just
 * proposed.
 */
export function approvalModeOf(repository: Repository, plan?: Queued): ApprovalMode {
  const mode = readSettings(repository)['edits.approval'];
  if (mode !== 'auto') return mode;
  return plan && proposedByAssistant.get(plan.id) === fingerprint(plan) && !changesIgnoreRules(plan)
    ? 'auto'
    : 'plan';
}
