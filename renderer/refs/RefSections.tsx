import { useTranslation } from 'react-i18next';
import { useCommand } from '../app/commands';
import { show } from '../app/navigation';
import { RemotesSection } from '../network/RemotesSection';
import { SubmodulesSection } from '../network/SubmodulesSection';
import { BranchesSection } from './BranchesSection';
import { StashesSection } from './StashesSection';
import { TagsSection } from './TagsSection';
import { WorktreesSection } from './WorktreesSection';

export function RefSections() {
  const { t } = useTranslation('refs');
  useCommand({ id: 'reflog', title: t('reflog.title'), menu: 'view', run: () => show({ kind: 'reflog' }) });
  return (
    <div className="ref-sections">
      <BranchesSection />
      <StashesSection />
      <TagsSection />
      <RemotesSection />
      <WorktreesSection />
      <SubmodulesSection />
    </div>
  );
}
