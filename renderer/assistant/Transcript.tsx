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
  const arrivesWhole = last?.answer.withoutModel;

  // Follows a growing answer until the reader scrolls up. One that arrives whole is shown from its start.
  useEffect(() => {
    const pane = scroller.current;
    const turn = pane?.lastElementChild;
    if (!pane || !(turn instanceof HTMLElement)) return;
    let reached = 0;
    const observer = new ResizeObserver(() => {
      const bottom = pane.scrollHeight - pane.clientHeight;
      const hasLeft = pane.scrollTop < Math.min(reached, bottom) - slackPx;
      if (hasLeft || (arrivesWhole && pane.scrollTop > turn.offsetTop + slackPx)) return;
      pane.scrollTop = arrivesWhole ? turn.offsetTop : bottom;
      reached = pane.scrollTop;
    });
    observer.observe(turn);
    return () => observer.disconnect();
  }, [last?.id, arrivesWhole]);

  return (
    <div ref={scroller} className="pane-body transcript" role="log" aria-label={t('conversation')}>
      {turns.map((turn) => (
        <TurnView key={turn.id} turn={turn} isLast={turn === last} />
      ))}
    </div>
  );
}
