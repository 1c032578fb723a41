import type { Operation, RebaseStep } from '../../core/schemas/operation';
import type { Api } from '../app/api';
import { show } from '../app/navigation';
import { outliveCrash } from '../app/recovery';
import { createVisitStore } from '../app/window-state';

interface Draft {
  steps: readonly RebaseStep[];
  /** Whether other branches on these commits follow them. Until the person chooses, Git's configuration does. */
  updateRefs?: boolean | undefined;
  /** The queued plan that these steps came from, which they replace once approved. */
  replaces?: string | undefined;
}

const untouched: Draft = { steps: [] };

/** The steps being edited, by what they go onto. They outlast a look at a commit or at the result. */
const useDrafts = createVisitStore<Record<string, Draft | undefined>>(() => ({}));
outliveCrash('rebase', useDrafts);

export function useDraft(onto: string | null): Draft {
  return useDrafts((drafts) => drafts[onto ?? '']) ?? untouched;
}

export function saveDraft(onto: string | null, draft: Draft | undefined): void {
  useDrafts.setState({ [onto ?? '']: draft });
}

/** Opens a plan's steps in the editor. */
export async function editSteps(api: Api, plan: string, operation: Extract<Operation, { kind: 'rebase' }>) {
  const { onto, autosquash, updateRefs } = operation;
  const rows = await api('plans.rebaseRows', { onto, autosquash, steps: operation.steps });
  // A fixup that brings a message is a squash in all but name, and only a squash's message can be edited.
  const steps = rows.map(
    (row): RebaseStep => (row.action === 'fixup' && row.message ? { ...row, action: 'squash' } : row),
  );
  saveDraft(onto, { steps, updateRefs, replaces: plan });
  show({ kind: 'rebase', onto });
}
