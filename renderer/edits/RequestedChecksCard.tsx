import './edits.css';
import { Play } from 'lucide-react';
import { useEffect, useRef } from 'react';
import { useTranslation } from 'react-i18next';
import { useRead } from '../app/queries';
import type { RequestedChecks } from '../assistant/requested-checks';
import { Fact } from '../plans/Fact';
import { Button } from '../ui/Button';
import { CheckCommands } from './CheckCommands';
import { CheckList } from './Checks';

function Decision({ requested: { setup: shown, checks, decide } }: { requested: RequestedChecks }) {
  const { t } = useTranslation('edits');
  const now = useRead('edits.setup', undefined).data;
  const setup = now?.fingerprint === shown.fingerprint ? now : shown;
  const buttons = useRef<HTMLDivElement>(null);
  // The answer waits for these buttons, and would seem stuck if they were out of view.
  useEffect(() => void buttons.current?.scrollIntoView({ block: 'nearest' }), []);
  return (
    <>
      {setup.trusted ? <CheckList checks={checks} /> : <CheckCommands setup={setup} />}
      {setup.trusted && setup.links.length > 0 && (
        <ul className="facts">
          <Fact tone="warn" names={setup.links}>
            {t('commands.links')}
          </Fact>
        </ul>
      )}
      <div ref={buttons} className="line">
        <Button variant="primary" icon={Play} disabled={!setup.trusted} onClick={() => decide(true)}>
          {t('requested.run')}
        </Button>
        <Button onClick={() => decide(false)}>{t('requested.decline')}</Button>
      </div>
    </>
  );
}

/** Asks whether to run the checks that the model wants, and then shows them as they run. */
export function RequestedChecksCard({ requested }: { requested: RequestedChecks }) {
  const { t } = useTranslation('edits');
  const isOpen = requested.state === 'asked' || requested.state === 'running';
  const wasCut = requested.signal.aborted && (isOpen || requested.state === 'refused');
  const state = wasCut ? 'stopped' : requested.state;
  return (
    <section className="plan card stack" aria-label={t('requested.title')}>
      <p role="status">{t(`requested.state.${state}`)}</p>
      {state === 'asked' && <Decision requested={requested} />}
      {(state === 'running' || state === 'ended') && (
        // A screen reader would otherwise read out every line of a log.
        <div aria-live="off">
          <CheckList checks={requested.checks} />
        </div>
      )}
    </section>
  );
}
