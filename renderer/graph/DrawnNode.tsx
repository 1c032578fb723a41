import { Braces, File, FlaskConical, Folder } from 'lucide-react';
import type { ComponentProps } from 'react';
import { useTranslation } from 'react-i18next';
import { baseName } from '../../core/schemas/paths';
import { ownName } from '../../core/schemas/scene';
import { openContextMenu } from '../ui/Menu';
import { visibleName } from '../ui/PathLabel';
import type { Box } from './layout';
import { pathOf, showPage } from './pages';
import { topicMenu } from './topic-menu';

const icons = { folder: Folder, file: File, symbol: Braces };

export function DrawnNode({ box, ...rest }: { box: Box } & ComponentProps<'div'>) {
  const { t } = useTranslation('graph');
  const { node, x, y, width, height } = box;
  const { id, label, topic, role, size = 0 } = node;
  const Icon = role === 'test' ? FlaskConical : icons[topic.kind];
  const path = visibleName(pathOf(topic));
  return (
    // biome-ignore lint/a11y/useSemanticElements: the text of a button cannot be selected
    <div
      role="button"
      tabIndex={-1}
      className={`drawn-node selectable ${role ?? ''}`}
      data-id={id}
      aria-current={role === 'focus'}
      title={`${label}\n${path}`}
      style={{ left: x - width / 2, top: y - height / 2, width, height }}
      onClick={({ currentTarget }) => {
        const selection = getSelection();
        if (selection?.isCollapsed !== false || !currentTarget.contains(selection.anchorNode))
          showPage(topic);
      }}
      onKeyDown={(event) => {
        if (event.key !== 'Enter' && event.key !== ' ') return;
        event.preventDefault();
        showPage(topic);
      }}
      onContextMenu={(event) => openContextMenu(event, topicMenu(topic, label))}
      {...rest}
    >
      <Icon />
      <span className="ellipsis mono">{visibleName(ownName(node))}</span>{' '}
      <span className="ellipsis dim small">
        {(role === 'example' || role === 'benchmark' || role === 'generated') && `${t(`role.${role}`)} · `}
        {topic.kind === 'symbol'
          ? (node.container ?? `${baseName(path)}:${topic.symbol.line}`)
          : t(`size.${topic.kind}`, { count: size })}
      </span>
    </div>
  );
}
