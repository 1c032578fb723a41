import { Check, Folder } from 'lucide-react';
import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import { shortId } from '../../core/schemas/git';
import { useCommand } from '../app/commands';
import { copyText, openRepository } from '../app/desktop';
import { notify, notifyFailure } from '../app/notices';
import { useRead, useWrite } from '../app/queries';
import { currentApi, useRepository } from '../app/window-state';
import { FormDialog, openDialog } from '../ui/Dialog';
import { TextField } from '../ui/Field';
import { asRefName } from './BranchDialogs';
import { RefSection } from './RefSection';

function AddWorktreeDialog({ initial, onClose }: { initial: string; onClose(): void }) {
  const { t } = useTranslation('refs');
  const { root } = useRepository();
  const [typed, setTyped] = useState(initial);
  const [chosenFolder, setFolder] = useState<string>();
  const add = useWrite('worktree.add', { inlineError: true });
  const branch = asRefName(typed);
  const folder = chosenFolder ?? `${root}-${branch.replaceAll('/', '-')}`;

  async function submit() {
    const path = await add.mutateAsync({ folder, branch });
    notify(t('worktree.added', { path }), {
      label: t('worktree.open'),
      run: () => openRepository(path, { newWindow: true }),
    });
  }

  return (
    <FormDialog
      title={t('worktree.addTitle')}
      submitLabel={t('worktree.add')}
      canSubmit={Boolean(branch && folder)}
      onSubmit={submit}
      onClose={onClose}
    >
      <TextField
        label={t('worktree.branch')}
        hint={t('worktree.branchHint')}
        value={typed}
        onValue={setTyped}
      />
      <TextField label={t('worktree.folder')} value={folder} onValue={setFolder} />
    </FormDialog>
  );
}

function addWorktree(branch = ''): void {
  openDialog((close) => <AddWorktreeDialog initial={branch} onClose={close} />);
}

/** Opens the worktree that has a branch checked out, or offers to make one. */
export function openInWorktree(branch: string): void {
  currentApi()('worktree.list', undefined).then((worktrees) => {
    const found = worktrees.find((worktree) => worktree.branch === branch);
    return found ? openRepository(found.path) : addWorktree(branch);
  }, notifyFailure);
}

function RemoveWorktreeDialog({ path, onClose }: { path: string; onClose(): void }) {
  const { t } = useTranslation('refs');
  const remove = useWrite('worktree.remove', { inlineError: true });
  return (
    <FormDialog
      title={t('worktree.removeTitle')}
      submitLabel={t('worktree.removeSubmit')}
      danger
      onSubmit={() => remove.mutateAsync({ path })}
      onClose={onClose}
    >
      <code>{path}</code>
      <p>{t('worktree.removeExplanation')}</p>
    </FormDialog>
  );
}

export function WorktreesSection() {
  const { t } = useTranslation('refs');
  const { data: worktrees = [] } = useRead('worktree.list', undefined);
  const add = {
    label: t('worktree.new'),
    run: () => addWorktree(),
  };
  useCommand({ id: 'worktree.add', title: add.label, menu: 'repository', run: add.run });
  if (worktrees.length < 2) return null;

  return (
    <RefSection
      id="worktrees"
      title={t('worktree.title')}
      items={worktrees}
      emptyText=""
      nameOf={({ path, branch }) => `${path} ${branch ?? ''}`}
      add={add}
      onActivate={({ path, isCurrent }) => isCurrent || openRepository(path)}
      menuFor={({ path, isCurrent, isMain, missing, locked }) => [
        { label: t('worktree.open'), disabled: isCurrent || missing, run: () => openRepository(path) },
        {
          label: t('worktree.openInNewWindow'),
          disabled: isCurrent || missing,
          run: () => openRepository(path, { newWindow: true }),
        },
        { label: t('worktree.copyPath'), run: () => copyText(path) },
        'separator',
        {
          label: t('worktree.remove'),
          danger: true,
          disabled: isCurrent || isMain || locked,
          run: () => openDialog((close) => <RemoveWorktreeDialog path={path} onClose={close} />),
        },
      ]}
    >
      {({ path, branch, head, isCurrent, missing }) => (
        <>
          {isCurrent ? <Check className="accent" /> : <Folder className="dim" />}
          <span className="ellipsis" title={path}>
            {branch ?? shortId(head ?? '')} <span className="dim small">{path.split(/[\\/]/).at(-1)}</span>
          </span>
          {missing && <span className="tag warn push">{t('worktree.missing')}</span>}
        </>
      )}
    </RefSection>
  );
}
