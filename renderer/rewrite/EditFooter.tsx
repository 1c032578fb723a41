import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useRef } from 'react';
import { useTranslation } from 'react-i18next';
import type { Operation } from '../../core/schemas/operation';
import { leaveViews } from '../app/navigation';
import { useApi } from '../app/window-state';
import { Breaks } from '../plans/Breaks';
import { Fact } from '../plans/Fact';
import { runOrAsk } from '../plans/propose';
import { useRehearsal } from '../plans/use-rehearsal';
import { useApproveKey } from '../ui/approve-key';
import { Button } from '../ui/Button';
import { ApproveKeys } from '../ui/Shortcut';
import { Failure } from '../ui/States';

/** Says whether the edit conflicts, and whether each commit still works after it. */
export function Outlook({ operation }: { operation: Operation }) {
  const { t } = useTranslation(['rewrite', 'plans']);
  const { query, isOutdated } = useRehearsal(operation);
  const card = query.data;
  return (
    <section
      // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region needs focus
      tabIndex={0}
      className="plan outlook"
      aria-label={t('plans:rebase.rehearsal')}
      aria-busy={isOutdated}
    >
      {query.error ? (
        <Failure error={query.error} />
      ) : (
        <ul className="facts">
          {!card && <Fact tone="spinner">{t('plans:rehearsing')}</Fact>}
          {card?.preview.conflicts.map(({ commit, paths }) => (
            <Fact key={commit} tone="warn" names={paths}>
              {t('conflicts')}
            </Fact>
          ))}
          {card?.preview.conflicts.length === 0 && <Fact tone="ok">{t('plans:facts.noConflict')}</Fact>}
          {card && card.mergeSteps.length > 0 && <Breaks card={card} />}
        </ul>
      )}
    </section>
  );
}

interface EditFooterProps {
  view: 'absorb' | 'split';
  label: string;
  /** There is none while the edit is not ready to run. */
  operation: Operation | undefined;
  children?: ReactNode;
}

/** Runs the edit, and closes its view once that is done. */
export function EditFooter({ view, label, operation, children }: EditFooterProps) {
  const api = useApi();
  const footer = useRef<HTMLElement>(null);
  const run = useMutation({
    mutationFn: (edit: Operation) => runOrAsk(api, edit, () => leaveViews(view)),
  });
  const start = () => operation && !run.isPending && run.mutate(operation);
  useApproveKey(footer, { version: view, isOnlyCard: true, whileTyping: true, approve: start });
  return (
    <>
      {run.error && <Failure error={run.error} />}
      <footer ref={footer} className="line buttons">
        <Button variant="primary" disabled={!operation} busy={run.isPending} onClick={start}>
          {label}
          <ApproveKeys />
        </Button>
        {children}
      </footer>
    </>
  );
}
