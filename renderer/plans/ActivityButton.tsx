import { ListChecks, LoaderCircle } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { useCommand } from '../app/commands';
import { show, uncover, useViewKind } from '../app/navigation';
import { useRead } from '../app/queries';
import { Button } from '../ui/Button';
import { usePlanNews } from './plan-news';
import { isOpen } from './StateTag';

export function ActivityButton() {
  const { t } = useTranslation('plans');
  const plans = useRead('plans.list', undefined).data;
  const latest = useRead('journal.read', undefined).data?.entries[0];
  const open = plans?.filter(isOpen) ?? [];
  const isShown = useViewKind() === 'activity';
  usePlanNews(plans);
  useCommand({
    id: 'plans',
    title: t('activity.showPlans'),
    menu: 'view',
    shortcut: 'Mod+Shift+L',
    run: () => show({ kind: 'activity' }),
  });
  useCommand({
    id: 'journal',
    title: t('activity.showJournal'),
    menu: 'view',
    shortcut: 'Mod+Shift+J',
    run: () => show({ kind: 'activity', ...(latest && open.length > 0 && { id: latest.id }) }),
  });
  return (
    <Button
      className="activity-button"
      title={t('activity.title')}
      aria-pressed={isShown}
      onClick={() => (isShown ? uncover() : show({ kind: 'activity' }))}
    >
      {open.some(({ state }) => state === 'running') ? <LoaderCircle className="spinner" /> : <ListChecks />}
      <span className="unless-narrow">{t('activity.title')}</span>{' '}
      {open.length > 0 && <b className="badge">{open.length}</b>}
    </Button>
  );
}
