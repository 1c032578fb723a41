import type { ReactNode } from 'react';
import { useTranslation } from 'react-i18next';
import { Group, Panel, Separator, useDefaultLayout } from 'react-resizable-panels';

interface SplitProps {
  /** The sizes that a user drags it to are kept under this name. */
  name: string;
  stacked?: boolean;
  firstSize: string;
  children: [ReactNode, ReactNode];
}

export function Split({ name, stacked = false, firstSize, children: [first, second] }: SplitProps) {
  const { t } = useTranslation('window');
  const { defaultLayout, onLayoutChanged } = useDefaultLayout({
    id: `v1:graph.${name}`,
    storage: localStorage,
    onlySaveAfterUserInteractions: true,
  });
  return (
    <Group
      className="panes"
      orientation={stacked ? 'vertical' : 'horizontal'}
      defaultLayout={defaultLayout}
      onLayoutChanged={onLayoutChanged}
    >
      <Panel id={`${name}-first`} className="pane" defaultSize={firstSize} minSize={100}>
        {first}
      </Panel>
      <Separator className={stacked ? 'divider across' : 'divider'} aria-label={t('resize')} />
      <Panel id={`${name}-second`} className="pane" minSize={100}>
        {second}
      </Panel>
    </Group>
  );
}
