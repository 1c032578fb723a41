import { Ellipsis } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { FileConflict, Stop } from '../../core/schemas/conflict';
import { fileMenuItems } from '../app/desktop';
import type { MenuItem } from '../app/menu-item';
import { show } from '../app/navigation';
import { IconButton } from '../ui/Button';
import { MenuButton } from '../ui/Menu';
import { PathLabel } from '../ui/PathLabel';
import { sideName, useChangingCommit } from './sides';
import { conflictButtons } from './slots';

interface ConflictHeadProps {
  stop: Stop;
  conflict: FileConflict;
  items?: MenuItem[];
  children?: ReactNode;
}

export function ConflictHead({ stop, conflict: { path }, items = [], children }: ConflictHeadProps) {
  const { t } = useTranslation('conflicts');

  const commits = { ours: useChangingCommit(path, 'ours'), theirs: useChangingCommit(path, 'theirs') };
  const commitItems = (['ours', 'theirs'] as const).map((side): MenuItem => {
    const commit = commits[side] ?? null;
    return (
      commit !== null && {
        label: t('showCommit', { name: sideName(stop, side) }),
        run: () => show({ kind: 'commit', id: commit.id, path }),
      }
    );
  });

  return (
    <div className="pane-head">
      <h2 className="ellipsis">
        <PathLabel path={path} />
      </h2>
      <span className="push" />
      <conflictButtons.Outlet stop={stop} path={path} />
      {children}
      <MenuButton items={() => [...items, 'separator', ...commitItems, 'separator', ...fileMenuItems(path)]}>
        <IconButton icon={Ellipsis} label={t('more')} />
      </MenuButton>
    </div>
  );
}
