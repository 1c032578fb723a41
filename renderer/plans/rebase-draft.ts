import type { RebaseDraft } from '../../core/schemas/drafts';
import type { Operation, RebaseStep } from '../../core/schemas/operation';
import type { Api } from '../app/api';
import { show } from '../app/navigation';
import { useStatus } from '../app/queries';
import { outliveCrash } from '../app/recovery';
import { createVisitStore } from '../app/window-state';

const untouched: RebaseDraft = { steps: [] };

/** The steps being edited, by their branch and what they go onto. They are kept until they are run or dropped. */
const useDrafts = createVisitStore<Record<string, RebaseDraft | undefined>>(() => ({}));
outliveCrash('rebase', useDrafts);

function keyOf(branch: string | null | undefined, onto: string | null): string {
  return `${branch ?? ''} ${onto ?? ''}`;
}

/** The current branch's steps. Saving `undefined` drops them. */
export function useDraft(onto: string | null) {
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
  // A fixup that brings a message is a squash in all but name, and only a squash's message can be edited.
  const steps = rows.map(
    (row): RebaseStep => (row.action === 'fixup' && row.message ? { ...row, action: 'squash' } : row),
  );
  const { branch } = await api('repository.status', undefined);
  useDrafts.setState({ [keyOf(branch, onto)]: { steps, updateRefs, replaces: plan } });
  show({ kind: 'rebase', onto });
}
