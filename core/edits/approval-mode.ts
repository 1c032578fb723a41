import type { Repository } from '../git/repository';
import type { ApprovalMode } from '../schemas/edit';
import { readSettings } from '../settings/settings';

/**
 * The edits that this process's own assistant has proposed, with their versions. A stored plan's origin would
 * not do: the queue is shared with other programs, and can arrive in a stranger's archive.
 */
const assistantsOwn = new Map<string, string>();

export function noteAssistantsEdit({ id, version }: { id: string; version: string }): void {
  assistantsOwn.set(id, version);
}

/** An edit gets one automatic run. If that is cancelled or goes stale, a person decides. */
export function forgetAssistantsEdit(id: string): void {
  assistantsOwn.delete(id);
}

export function approvalModeOf(repository: Repository, plan?: { id: string; version: string }): ApprovalMode {
  const mode = readSettings(repository)['edits.approval'];
  return mode === 'auto' && (!plan || assistantsOwn.get(plan.id) !== plan.version) ? 'plan' : mode;
}
