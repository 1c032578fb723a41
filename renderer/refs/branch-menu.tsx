import i18next from 'i18next';
import type { Ref } from '../../core/schemas/git';
import { copyText } from '../app/desktop';
import type { MenuItem } from '../app/menu-item';
import { show } from '../app/navigation';
import { proposePlan } from '../plans/propose';
import { openDialog } from '../ui/Dialog';
import { createBranchAt, switchTo } from './actions';
import { RenameBranchDialog, TrackBranchDialog } from './BranchDialogs';
import { pickBranch } from './BranchPicker';
import { refMenu } from './slots';
import { stackMenu } from './stacks';
import { openInWorktree } from './WorktreesSection';

export function renameBranch(branch: Ref): void {
  openDialog((close) => <RenameBranchDialog branch={branch} onClose={close} />);
}

export function trackBranch(branch: Ref): void {
  openDialog((close) => <TrackBranchDialog branch={branch} onClose={close} />);
}

function rebaseBranch(branch: Ref): void {
  pickBranch({
    title: i18next.t('refs:branch.rebaseTitle', { name: branch.name }),
    except: branch,
    onPick: ({ name }) => proposePlan({ kind: 'rebase', onto: name, branch: branch.name }),
  });
}

export function branchMenu(branch: Ref): MenuItem[] {
  const t = i18next.getFixedT(null, 'refs');
  const { name, fullName } = branch;
  const isOther = !branch.current;
  const isLocal = branch.kind === 'branch';
  return [
    ...stackMenu(branch),
    'separator',
    isOther && { label: t('branch.switchTo', { name }), run: () => switchTo(name) },
    isOther && { label: t('branch.merge'), run: () => proposePlan({ kind: 'merge', source: name }) },
    isOther && {
      label: t('branch.rebase', { name }),
      run: () => proposePlan({ kind: 'rebase', onto: name }),
    },
    isOther && {
      label: t('branch.rebaseInteractively', { name }),
      run: () => show({ kind: 'rebase', onto: name }),
    },
    isLocal && isOther && { label: t('branch.rebaseIt', { name }), run: () => rebaseBranch(branch) },
    'separator',
    ...refMenu.inspect.itemsFor(branch),
    { label: t('branch.browse'), run: () => show({ kind: 'tree', rev: branch.commit }) },
    isLocal && isOther && { label: t('branch.openInWorktree'), run: () => openInWorktree(name) },
    'separator',
    { label: t('branchFromHere'), run: () => createBranchAt(fullName) },
    isLocal && { label: t('branch.rename'), run: () => renameBranch(branch) },
    isLocal && { label: t('branch.track'), run: () => trackBranch(branch) },
    ...refMenu.share.itemsFor(branch),
    { label: t('copyName'), run: () => copyText(name) },
    'separator',
    isLocal &&
      isOther && {
        label: t('branch.delete'),
        danger: true,
        run: () => proposePlan({ kind: 'delete-branch', branch: name }),
      },
    ...refMenu.remove.itemsFor(branch),
  ];
}
