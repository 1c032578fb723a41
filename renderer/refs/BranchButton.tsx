import { ChevronDown, GitBranch } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { shortId } from '../../core/schemas/git';
import { runCommand } from '../app/commands';
import { useRead, useRefs, useStatus } from '../app/queries';
import { Button } from '../ui/Button';
import { openContextMenu } from '../ui/Menu';
import { branchMenu } from './branch-menu';

export function BranchButton() {
  const { t } = useTranslation('refs');
  const status = useStatus().data;
  const current = useRefs().data?.find((ref) => ref.current);
  const isRebasing = status?.operation === 'rebase';
  const stop = useRead('conflicts.stop', undefined, { enabled: isRebasing }).data;
  if (!status) return null;
  const name =
    status.branch ??
    (isRebasing ? stop?.theirs.branch : null) ??
    t('branch.detachedAt', { id: shortId(status.head ?? '') });
  return (
    <Button
      className="branch-button"
      icon={GitBranch}
      title={name}
      aria-label={t('branch.current', { name })}
      onClick={() => runCommand('branch.switch')}
      onContextMenu={(event) => current && openContextMenu(event, branchMenu(current))}
    >
      <span className={status.branch ? 'ellipsis' : 'ellipsis warn'}>{name}</span>
      <ChevronDown />
    </Button>
  );
}
