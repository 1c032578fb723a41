import { useEffect, useRef } from 'react';
import { useTranslation } from 'react-i18next';
import { TurnView } from './TurnView';
import { useTurns } from './turns';

const slackPx = 40;

export function Transcript() {
  const { t } = useTranslation('assistant');
  const turns = useTurns((state) => state.turns);
  const scroller = useRef<HTMLDivElement>(null);
  const last = turns.at(-1);

  // A growing answer scrolls until its start is at the top. Its end is followed only if the reader goes there.
  useEffect(() => {
    const pane = scroller.current;
    const turn = pane?.lastElementChild;
    if (!pane || !(turn instanceof HTMLElement)) return;
    let [reached, lastBottom] = [0, Number.POSITIVE_INFINITY];
    const observer = new ResizeObserver(() => {
      const [top, bottom] = [pane.scrollTop, pane.scrollHeight - pane.clientHeight];
      const isFollowing =
        top > turn.offsetTop + slackPx && top >= lastBottom - slackPx && turn.ariaBusy === 'true';
      const hasLeft = top < Math.min(reached, bottom) - slackPx || top > turn.offsetTop + slackPx;
      lastBottom = bottom;
      if (hasLeft && !isFollowing) return;
      pane.scrollTop = isFollowing ? bottom : turn.offsetTop;
      reached = pane.scrollTop;
    });
    observer.observe(turn);
    return () => observer.disconnect();
  }, [last?.id]);

  return (
    <div ref={scroller} className="pane-body transcript" role="log" aria-label={t('conversation')}>
      {turns.map((turn) => (
        <TurnView key={turn.id} turn={turn} isLast={turn === last} />
      ))}
    </div>
  );
}
