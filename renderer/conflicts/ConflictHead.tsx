import { Ellipsis, Sparkles } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import type { FileConflict, SideName, Stop } from '../../core/schemas/conflict';
import { fileMenuItems } from '../app/desktop';
import { show } from '../app/navigation';
import { useSettings } from '../app/window-state';
import { ask } from '../assistant/actions';
import { Button, IconButton } from '../ui/Button';
import { MenuButton, type MenuItem } from '../ui/Menu';
import { PathLabel } from '../ui/PathLabel';
import { sideName } from './sides';

interface ConflictHeadProps {
  stop: Stop;
  conflict: FileConflict;
  items?: MenuItem[];
  children?: ReactNode;
}

export function ConflictHead({ stop, conflict: { path }, items = [], children }: ConflictHeadProps) {
  const { t } = useTranslation('conflicts');
  const hasAssistant = useSettings()['assistant.enabled'];
  const describe = (side: SideName) =>
    [sideName(stop, side), stop[side].commit?.id.slice(0, 12)].filter(Boolean).join(' @ ');
  const commitItems = (['ours', 'theirs'] as const).map((side): MenuItem => {
    const { commit } = stop[side];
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
      {hasAssistant && (
        <Button
          variant="quiet"
          icon={Sparkles}
          onClick={() => ask(t('question', { path, ours: describe('ours'), theirs: describe('theirs') }))}
        >
          {t('explain')}
        </Button>
      )}
      {children}
      <MenuButton items={() => [...items, 'separator', ...commitItems, 'separator', ...fileMenuItems(path)]}>
        <IconButton icon={Ellipsis} label={t('more')} />
      </MenuButton>
    </div>
  );
}
