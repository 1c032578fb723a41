import { useTranslation } from 'react-i18next';
import { useCommand } from '../app/commands';
import { AfterFirstPaint } from '../app/first-paint';
import { show } from '../app/navigation';
import { useRepository } from '../app/window-state';
import { BranchCommands } from './BranchCommands';
import { refSections } from './slots';

function Sections() {
  const { t } = useTranslation('refs');
  const hasGit = useRepository().readOnly?.code !== 'git_missing';
  useCommand({
    id: 'reflog',
    title: t('reflog.title'),
    menu: 'view',
    enabled: hasGit,
    run: () => show({ kind: 'reflog' }),
  });
  return (
    <div className="ref-sections">
      <BranchCommands />
      <refSections.Outlet />
    </div>
  );
}

export function RefSections() {
  return (
    <AfterFirstPaint>
      <Sections />
    </AfterFirstPaint>
  );
}
