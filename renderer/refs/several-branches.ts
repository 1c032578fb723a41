import i18next from 'i18next';
import type { Ref } from '../../core/schemas/git';
import type { BranchState } from '../../core/schemas/refs';
import { firstFew } from '../../core/schemas/text';
import { copyText } from '../app/desktop';
import type { MenuItem } from '../app/menu-item';
import { notify, notifyFailure } from '../app/notices';
import { currentApi } from '../app/window-state';
import { proposePlan } from '../plans/propose';

/** The other working trees, by the name of the branch that each has checked out. */
type Worktrees = ReadonlyMap<string, string>;

const t = i18next.getFixedT(null, 'refs');
const mostNamed = 3;

const namesOf = (branches: readonly Ref[]) => branches.map(({ name }) => name);

/** Whether a branch is local, and checked out nowhere. Only such a branch can be deleted or moved from here. */
export function isFree({ kind, name, current }: Ref, worktrees: Worktrees): boolean {
  return kind === 'branch' && !current && !worktrees.has(name);
}

/** Proposes one plan that deletes the free branches among these, and says which it leaves out. */
export function deleteBranches(branches: readonly Ref[], worktrees: Worktrees): void {
  const { free = [], others = [] } = Object.groupBy(branches, (branch) =>
    isFree(branch, worktrees) ? 'free' : 'others',
  );
  if (others.length > 0)
    notify(t('several.leftOut', { names: firstFew(namesOf(others), mostNamed).join(', ') }));
  if (free.length > 0) proposePlan({ kind: 'delete-branch', branches: namesOf(free) });
}

export function severalBranchesMenu(
  branches: readonly Ref[],
  stateOf: (branch: Ref) => BranchState | undefined,
  worktrees: Worktrees,
): MenuItem[] {
  const local = branches.filter(({ kind }) => kind === 'branch');
  const free = local.filter((branch) => isFree(branch, worktrees));
  const behind = free.filter((branch) => {
    const state = stateOf(branch);
    return state?.comparedWith === branch.upstream && state.ahead === 0 && state.behind > 0;
  });
  const fastForward = () =>
    currentApi()('branch.fastForward', { branches: namesOf(behind) }).then(
      () => notify(t('several.fastForwarded', { count: behind.length })),
      notifyFailure,
    );
  return [
    local.length > 0 && {
      label: t('several.push', { count: local.length }),
      run: () => proposePlan({ kind: 'push', branches: namesOf(local) }),
    },
    behind.length > 0 && { label: t('several.fastForward', { count: behind.length }), run: fastForward },
    { label: t('several.copyNames'), run: () => copyText(namesOf(branches).join('\n')) },
    'separator',
    free.length > 0 && {
      label: t('several.delete', { count: free.length }),
      danger: true,
      run: () => deleteBranches(free, worktrees),
    },
  ];
}
