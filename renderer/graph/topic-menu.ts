import { t } from 'i18next';
import type { Topic } from '../../core/schemas/scene';
import { copyText, fileMenuItems } from '../app/desktop';
import { symbolJobs } from '../assistant/job-menus';
import type { MenuItem } from '../ui/Menu';
import { pathOf, showPage } from './pages';

export function topicMenu(topic: Topic, name: string): MenuItem[] {
  const symbolItems = (['symbol', 'flow'] as const).map(
    (kind) =>
      'symbol' in topic && { label: t(`graph:show.${kind}`), run: () => showPage({ ...topic, kind }) },
  );
  return [
    ...symbolItems,
    ...('symbol' in topic ? symbolJobs(topic.symbol) : []),
    'separator',
    { label: t('graph:copyName'), run: () => copyText(name) },
    ...fileMenuItems(pathOf(topic)),
  ];
}
