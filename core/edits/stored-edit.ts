import type { Repository } from '../git/repository';
import { readStoredPlan } from '../plans/stored-plan';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';

export type StoredEdit = ReturnType<typeof readStoredEdit>;

export function readStoredEdit(repository: Repository, id: string) {
  const { operation, edit, ...plan } = readStoredPlan(repository, id);
  if (operation.kind === 'edit' && edit) return { ...plan, operation, edit };
  throw new Refusal('invalid_argument', msg`Plan ${id} is not an edit.`, msg`List the plans to find its id.`);
}
