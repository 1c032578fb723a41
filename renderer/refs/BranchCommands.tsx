import { useTranslation } from 'react-i18next';
import { useCommand } from '../app/commands';
import { show } from '../app/navigation';
import { useRefs } from '../app/queries';
import { proposePlan } from '../plans/propose';
import { createBranchAt, switchTo } from './actions';
import { pickBranch } from './BranchPicker';
import { renameBranch, trackBranch } from './branch-menu';
import { needsRestack, pushStack, restack, stackOf, useStacks } from './stacks';

export function BranchCommands() {
  const { t } = useTranslation('refs');
  const current = useRefs().data?.find((ref) => ref.current);
  const menu = 'branch';
  const picking = (
    id: string,
    title: string,
    question: Omit<Parameters<typeof pickBranch>[0], 'title'>,
    shortcut?: string,
  ) =>
    ({
      id,
      title,
      menu,
      shortcut,
      run: () => pickBranch({ title: title.replace('…', ''), ...question }),
    }) as const;

  useCommand(
    picking(
      'branch.switch',
      t('commands.switch'),
      { onPick: ({ name }) => switchTo(name), onCreate: (name) => createBranchAt('HEAD', name) },
      'Mod+B',
    ),
  );
  useCommand({
    id: 'branch.create',
    title: t('branch.new'),
    menu,
    shortcut: 'Mod+Shift+N',
    run: () => createBranchAt('HEAD'),
  });
  useCommand({
    id: 'branch.rename',
    title: t('commands.rename'),
    menu,
    enabled: Boolean(current),
    run: () => current && renameBranch(current),
  });
  useCommand({
    id: 'branch.track',
    title: t('branch.track'),
    menu,
    enabled: Boolean(current),
    run: () => current && trackBranch(current),
  });
  useCommand(
    picking(
      'branch.merge',
      t('commands.merge'),
      { onPick: ({ name }) => proposePlan({ kind: 'merge', source: name }) },
      'Mod+Shift+M',
    ),
  );
  useCommand(
    picking(
      'branch.rebase',
      t('commands.rebase'),
      { onPick: ({ name }) => proposePlan({ kind: 'rebase', onto: name }) },
      'Mod+Shift+R',
    ),
  );
  useCommand(
    picking('branch.rebaseInteractively', t('commands.rebaseInteractively'), {
      onPick: ({ name }) => show({ kind: 'rebase', onto: name }),
    }),
  );
  useCommand(
    picking('branch.delete', t('commands.delete'), {
      localOnly: true,
      onPick: ({ name }) => proposePlan({ kind: 'delete-branch', branch: name }),
    }),
  );
  const stack = stackOf(useStacks().stacks, current);
  useCommand({
    id: 'stack.restack',
    title: t('stack.restack'),
    menu,
    shortcut: 'Mod+Alt+R',
    run: () => (stack && needsRestack(stack) ? restack(stack) : proposePlan({ kind: 'restack' })),
  });
  useCommand({
    id: 'stack.push',
    title: t('stack.push'),
    menu,
    enabled: stack !== undefined && stack.branches.length > 1,
    run: () => stack && pushStack(stack),
  });
  return null;
}
