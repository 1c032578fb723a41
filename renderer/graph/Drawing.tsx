import { Maximize, ZoomIn, ZoomOut } from 'lucide-react';
import {
  type KeyboardEvent,
  type PointerEvent,
  useId,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from 'react';
import { useTranslation } from 'react-i18next';
import type { Scene } from '../../core/schemas/scene';
import { IconButton } from '../ui/Button';
import { isFocusWaitingFor } from '../ui/focus';
import { DrawnNode } from './DrawnNode';
import { boxBeside, layOutScene } from './layout';

const margin = 16;
/** Below this the names are hard to read, so a larger drawing scrolls unless it is asked to fit. */
const smallestLegible = 0.8;
const zoomStep = 1.2;

function pan({ target, currentTarget, pointerId, movementX, movementY, type }: PointerEvent<HTMLElement>) {
  if (type === 'pointerdown' && target instanceof SVGElement && !target.closest('.drawn-node'))
    currentTarget.setPointerCapture(pointerId);
  else if (currentTarget.hasPointerCapture(pointerId)) currentTarget.scrollBy(-movementX, -movementY);
}

/**
 * Draws a scene's nodes and arrows. Zoom and position are set once, and stay when the scene is read again.
 */
export function Drawing({ scene }: { scene: Scene }) {
  const { t } = useTranslation('graph');
  const { width, height, boxes, arrows } = useMemo(() => layOutScene(scene), [scene]);
  const scroller = useRef<HTMLDivElement>(null);
  const arrowhead = useId();
  const [zoom, setZoom] = useState<number>();
  const [cursor, setCursor] = useState<string>();
  const [highlighted, setHighlighted] = useState<string>();
  const boxOf = (id: string | undefined) => boxes.find(({ node }) => node.id === id);
  const current = boxOf(cursor) ?? boxOf(scene.nodes[0]?.id);
  const elementOf = (id = '') =>
    scroller.current?.querySelector<HTMLElement>(`[data-id="${CSS.escape(id)}"]`);

  function fitting() {
    const { clientWidth = 0, clientHeight = 0 } = scroller.current ?? {};
    return Math.min(1, clientWidth / (width + 2 * margin), clientHeight / (height + 2 * margin));
  }
  const zoomBy = (factor: number) => setZoom((now = 1) => Math.max(0.2, Math.min(2, now * factor)));

  useLayoutEffect(() => {
    if (zoom === undefined) return setZoom(Math.max(smallestLegible, fitting()));
    const element = elementOf(current?.node.id);
    element?.scrollIntoView({ block: 'center', inline: 'center' });
    if (document.activeElement === document.body || isFocusWaitingFor(scroller.current)) element?.focus();
  }, [zoom]);

  function onKeyDown(event: KeyboardEvent) {
    if (!current || event.altKey || !event.key.startsWith('Arrow')) return;
    event.preventDefault();
    elementOf(boxBeside(boxes, current, event.key)?.node.id)?.focus();
  }

  const { nodes: nodesLeftOut, edges: edgesLeftOut } = scene.leftOut;
  return (
    <div className="pane" data-takes-focus>
      {/* biome-ignore lint/a11y/useSemanticElements: it is a drawing, not part of a form */}
      <div
        ref={scroller}
        className="drawing"
        role="group"
        aria-label={t('drawing.title')}
        onKeyDown={onKeyDown}
        onPointerDown={pan}
        onPointerMove={pan}
      >
        <div style={{ zoom, padding: margin }}>
          <div style={{ width, height }}>
            <svg width={width} height={height} aria-hidden="true">
              <marker
                id={arrowhead}
                viewBox="0 0 8 8"
                refX="8"
                refY="4"
                markerWidth="8"
                markerHeight="8"
                markerUnits="userSpaceOnUse"
                orient="auto"
              >
                <path d="M0,0 L8,4 L0,8 z" />
              </marker>
              {arrows.map(({ edge: { from, to, weight, isPossible }, path }) => (
                <path
                  key={`${from}\n${to}`}
                  d={path}
                  className={highlighted === from || highlighted === to ? 'arrow highlighted' : 'arrow'}
                  strokeWidth={Math.min(3, 1 + Math.log10(weight))}
                  strokeDasharray={isPossible ? '4 4' : undefined}
                  markerEnd={`url(#${arrowhead})`}
                />
              ))}
            </svg>
            {boxes.map((box) => (
              <DrawnNode
                key={box.node.id}
                box={box}
                tabIndex={box === current ? 0 : -1}
                onFocus={() => {
                  setCursor(box.node.id);
                  setHighlighted(box.node.id);
                }}
                onBlur={() => setHighlighted(undefined)}
                onPointerEnter={() => setHighlighted(box.node.id)}
                onPointerLeave={() => setHighlighted(undefined)}
              />
            ))}
          </div>
        </div>
      </div>
      <div className="drawing-foot line dim small">
        <span className="ellipsis">
          {[
            t('drawing.legend'),
            nodesLeftOut > 0 && t('drawing.nodesLeftOut', { count: nodesLeftOut }),
            edgesLeftOut > 0 && t('drawing.edgesLeftOut', { count: edgesLeftOut }),
          ]
            .filter(Boolean)
            .join(' · ')}
        </span>
        <IconButton
          className="push"
          icon={ZoomOut}
          label={t('drawing.zoomOut')}
          onClick={() => zoomBy(1 / zoomStep)}
        />
        <IconButton icon={ZoomIn} label={t('drawing.zoomIn')} onClick={() => zoomBy(zoomStep)} />
        <IconButton icon={Maximize} label={t('drawing.fit')} onClick={() => setZoom(fitting())} />
      </div>
    </div>
  );
}
