import { approveEdit, type EditApproval } from '../core/edits/approve';
import { getEdit, proposeEdit } from '../core/edits/queue';
import { readVerificationSetup, trustVerification } from '../core/edits/verify/setup';
import type { RequestedEdit } from '../core/schemas/edit';
import type { Settings } from '../core/schemas/settings';
import type { Origin } from '../core/schemas/tool';
import { parseSettingKey, writeSetting } from '../core/settings/settings';
import { openRepository } from '../core/settings/trust';
import { requireState } from './plans';
import type { TestRepository } from './sandbox';

export function replace(path: string, oldString: string, newString: string): RequestedEdit {
  return { path, oldString, newString };
}

export function create(path: string, newString = 'new\n'): RequestedEdit {
  return replace(path, '', newString);
}

/** Turns edits on for a project, and trusts its checks as they stand. */
export async function allowEdits(project: TestRepository, settings: Partial<Settings> = {}) {
  const repository = await openRepository(project.root);
  for (const [key, value] of Object.entries({ 'edits.enabled': true, ...settings })) {
    writeSetting(repository, parseSettingKey(key), value);
  }
  await trustVerification(repository, (await readVerificationSetup(repository)).fingerprint);
  const propose = (edits: RequestedEdit[], origin: Origin = 'cli') =>
    proposeEdit(repository, { summary: 'Tidy up', edits }, origin);
  const tryToApply = async (edits: RequestedEdit[], approval?: EditApproval) =>
    approveEdit(repository, (await propose(edits)).id, approval);
  return {
    repository,
    propose,
    card: ({ id }: { id: string }) => getEdit(repository, id),
    // These two throw unless the edit is then applied.
    approve: async ({ id }: { id: string }, approval?: EditApproval) =>
      requireState(await approveEdit(repository, id, approval), 'done'),
    apply: async (edits: RequestedEdit[], approval?: EditApproval) =>
      requireState(await tryToApply(edits, approval), 'done'),
    tryToApply,
  };
}
