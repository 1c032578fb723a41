import { t } from 'i18next';
import type { Topic } from '../../core/schemas/scene';
import { copyText, fileMenuItems } from '../app/desktop';
import type { MenuItem } from '../app/menu-item';
import { showSymbolHistory } from '../history/actions';
import { pathOf, showPage } from './pages';
import { symbolMenu } from './slots';

export function topicMenu(topic: Topic, name: string): MenuItem[] {
  const symbolItems = (['symbol', 'flow'] as const).map(
    (kind) =>
      'symbol' in topic && { label: t(`graph:show.${kind}`), run: () => showPage({ ...topic, kind }) },
  );
  return [
    ...symbolItems,
    'symbol' in topic && {
      label: t('graph:cursor.history'),
      run: () => showSymbolHistory(topic.symbol, topic.rev),
    },
    ...('symbol' in topic ? symbolMenu.itemsFor(topic.symbol) : []),
    'separator',
    { label: t('graph:copyName'), run: () => copyText(name) },
    ...fileMenuItems(pathOf(topic)),
  ];
}
