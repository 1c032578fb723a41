import { useTranslation } from 'react-i18next';
import { useCommand } from '../app/commands';
import { show } from '../app/navigation';
import { useRepository } from '../app/window-state';
import { RemotesSection } from '../network/RemotesSection';
import { SubmodulesSection } from '../network/SubmodulesSection';
import { BranchesSection } from './BranchesSection';
import { StashesSection } from './StashesSection';
import { TagsSection } from './TagsSection';
import { WorktreesSection } from './WorktreesSection';

export function RefSections() {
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
      <BranchesSection />
      {hasGit && <StashesSection />}
      <TagsSection />
      <RemotesSection />
      {hasGit && <WorktreesSection />}
      {hasGit && <SubmodulesSection />}
    </div>
  );
}
