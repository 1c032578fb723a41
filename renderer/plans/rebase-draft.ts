import type { RebaseDraft } from '../../core/schemas/drafts';
import type { Operation, RebaseStep } from '../../core/schemas/operation';
import type { Api } from '../app/api';
import { show } from '../app/navigation';
import { useStatus } from '../app/queries';
import { keepForRecovery } from '../app/recovery';
import { createRepositoryStore } from '../app/window-state';

const untouched: RebaseDraft = { steps: [] };

/** The rebase steps being edited, by branch and base. They are kept until they are run or discarded. */
const useDrafts = createRepositoryStore<Record<string, RebaseDraft | undefined>>(() => ({}));
keepForRecovery('rebase', useDrafts);

function keyOf(branch: string | null | undefined, onto: string | null): string {
  return `${branch ?? ''} ${onto ?? ''}`;
}

/** The current branch's steps. Saving `undefined` drops them. */
export function useRebaseDraft(onto: string | null) {
  const key = keyOf(useStatus().data?.branch, onto);
  const draft = useDrafts((drafts) => drafts[key]);
  return {
    draft: draft ?? untouched,
    saveDraft: (edited: RebaseDraft | undefined) => useDrafts.setState({ [key]: edited }),
  };
}

/** Opens a plan's steps in the editor. */
export async function editSteps(api: Api, plan: string, operation: Extract<Operation, { kind: 'rebase' }>) {
  const { onto, autosquash, updateRefs } = operation;
  const rows = await api('plans.rebaseRows', { onto, autosquash, steps: operation.steps });
  // A fixup with its own message acts as a squash, and only a squash's message can be edited.
  const steps = rows.map(
    (row): RebaseStep => (row.action === 'fixup' && row.message ? { ...row, action: 'squash' } : row),
  );
  const { branch } = await api('repository.status', undefined);
  useDrafts.setState({ [keyOf(branch, onto)]: { steps, updateRefs, replaces: plan } });
  show({ kind: 'rebase', onto });
}
