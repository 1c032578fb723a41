import type { Repository } from '../git/repository';
import { versionOf } from '../journal/store';
import { type ApprovalMode, type EditRequest, editRequestSchema } from '../schemas/edit';
import { readSettings } from '../settings/settings';

interface Queued {
  id: string;
  operation: EditRequest;
}

/**
 * What this process's own assistant has asked for, by plan. A stored plan's origin would not do: the queue is
 * shared with other programs, and can arrive in a stranger's archive.
 */
const assistantsOwn = new Map<string, string>();

function fingerprint({ operation: { summary, edits } }: Queued): string {
  return versionOf(editRequestSchema.parse({ summary, edits }));
}

export function noteAssistantsEdit(plan: Queued): void {
  assistantsOwn.set(plan.id, fingerprint(plan));
}

/** An edit gets one automatic run. If that is cancelled or refused, a person decides. */
export function forgetAssistantsEdit(id: string): void {
  assistantsOwn.delete(id);
}

/** A line of a `.gitignore` keeps files from tools, so only a person changes one. */
function changesIgnoreRules({ operation }: Queued): boolean {
  return operation.edits.some(({ path, renameTo }) =>
    /\.gitignore/i.test(`${path} ${renameTo}`.replace(/\p{Cf}/gu, '')),
  );
}

export function approvalModeOf(repository: Repository, plan?: Queued): ApprovalMode {
  const mode = readSettings(repository)['edits.approval'];
  if (mode !== 'auto') return mode;
  return plan && assistantsOwn.get(plan.id) === fingerprint(plan) && !changesIgnoreRules(plan)
    ? 'auto'
    : 'plan';
}
