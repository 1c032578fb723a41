import { ChevronDown } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { useCommand } from '../app/commands';
import { useCover, useCurrentView, useWorkspace } from '../app/navigation';
import { useStatus } from '../app/queries';
import { useRepository } from '../app/window-state';
import type { DiffSlotProps } from '../diff/slots';
import { useEditableCommits } from '../history/commit-edits';
import { runPlan } from '../plans/propose';
import { Button } from '../ui/Button';
import { MenuButton } from '../ui/Menu';
import { showAbsorb } from './AbsorbView';
import { editItems, orderItems } from './commit-actions';

export function RewriteCommands() {
  const { t } = useTranslation('rewrite');
  const { readOnly } = useRepository();
  const view = useCurrentView();
  const { path, rev } = view?.kind === 'file' ? view : {};
  useCommand({
    id: 'rewrite.absorb',
    title: t('absorb.command'),
    menu: 'repository',
    shortcut: 'Mod+Shift+B',
    enabled: Boolean(useStatus().data?.totals.files) && !readOnly,
    run: showAbsorb,
  });
  useCommand({
    id: 'rewrite.restoreFile',
    title: t('restore.file'),
    menu: 'repository',
    enabled: rev !== undefined && !readOnly,
    run: () => path && rev && runPlan({ kind: 'restore', rev, paths: [path] }),
  });
  return null;
}

/** Beside a diff's title: every edit of the selected commits with its key, or Absorb for uncommitted changes. */
export function RewriteButton({ view }: DiffSlotProps) {
  const { t } = useTranslation(['rewrite', 'history']);
  const { picked } = useEditableCommits();
  const [workspace, cover] = [useWorkspace(), useCover()];
  const { readOnly } = useRepository();
  if (view.kind === 'working' && !readOnly) {
    return (
      <Button title={t('absorb.hint')} onClick={showAbsorb}>
        {t('absorb.button')}
      </Button>
    );
  }
  const isSelection = view.kind === 'commit' || (view.kind === 'compare' && (picked?.ids.length ?? 0) > 1);
  if (workspace !== 'history' || cover || !isSelection || readOnly) return null;
  return (
    <MenuButton items={() => (picked ? [...editItems(picked), 'separator', ...orderItems(picked)] : [])}>
      <Button
        aria-label={t('menuName')}
        disabled={!picked}
        title={picked ? undefined : t('history:offBranch')}
      >
        {t('menu')}
        <ChevronDown />
      </Button>
    </MenuButton>
  );
}
