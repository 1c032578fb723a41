import { ArrowUp, Square, X } from 'lucide-react';
import { type KeyboardEvent, useEffect, useRef } from 'react';
import { useTranslation } from 'react-i18next';
import { isComposing } from '../app/keys';
import { useView, type View } from '../app/navigation';
import { createVisitStore, useRepository } from '../app/window-state';
import { Button, IconButton } from '../ui/Button';
import { subjectLabel, subjectOf } from './subject';
import { stop, submit, useIsRunning, useTurns } from './turns';

const useComposer = createVisitStore<{ typed: string; leftOut?: View; wantsFocus: boolean }>(() => ({
  typed: '',
  wantsFocus: false,
}));

/** Takes effect once the sidebar is open. */
export function focusComposer(): void {
  useComposer.setState({ wantsFocus: true });
}

export function Composer() {
  const { t } = useTranslation('assistant');
  const { typed, leftOut, wantsFocus } = useComposer();
  const isRunning = useIsRunning();
  const view = useView();
  const subject = subjectOf(view === leftOut ? undefined : view, useRepository().id);
  const field = useRef<HTMLTextAreaElement>(null);

  useEffect(() => {
    if (!wantsFocus) return;
    field.current?.focus();
    useComposer.setState({ wantsFocus: false });
  }, [wantsFocus]);

  function send() {
    if (isRunning || !typed.trim()) return;
    submit({ text: typed.trim(), subject });
    useComposer.setState({ typed: '', wantsFocus: true });
  }

  function onKeyDown(event: KeyboardEvent) {
    if (isComposing(event.nativeEvent)) return;
    if (event.key === 'Escape') stop();
    if (event.key === 'ArrowUp' && !typed) {
      useComposer.setState({ typed: useTurns.getState().turns.at(-1)?.request.text ?? '' });
    }
    if (event.key === 'Enter' && !event.shiftKey) {
      event.preventDefault();
      send();
    }
  }

  return (
    <div className="composer">
      <textarea
        ref={field}
        aria-label={t('question')}
        placeholder={subject ? t('askAboutSelection') : t('askAboutProject')}
        value={typed}
        onChange={(event) => useComposer.setState({ typed: event.target.value })}
        onKeyDown={onKeyDown}
      />
      <div className="line">
        {subject && (
          <span className="chip context" title={t('contextHint')}>
            <span className="ellipsis">{subjectLabel(subject)}</span>
            <IconButton
              icon={X}
              label={t('leaveOut')}
              onClick={() => useComposer.setState({ leftOut: view, wantsFocus: true })}
            />
          </span>
        )}
        {isRunning ? (
          <Button className="push" icon={Square} onClick={stop}>
            {t('stop')}
          </Button>
        ) : (
          <Button className="push" variant="primary" icon={ArrowUp} disabled={!typed.trim()} onClick={send}>
            {t('send')}
          </Button>
        )}
      </div>
    </div>
  );
}
