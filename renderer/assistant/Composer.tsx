import { ArrowUp, Square, X } from 'lucide-react';
import { type KeyboardEvent, useEffect, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { useTranslation } from 'react-i18next';
import { isComposing } from '../app/keys';
import { useView } from '../app/navigation';
import { useRepository } from '../app/window-state';
import { Button, IconButton } from '../ui/Button';
import { useQuestionDraft } from './draft';
import { useMentionList } from './MentionList';
import { subjectLabel, subjectOf } from './subject';
import { stopTurn, submitTurn, useIsRunning, useTurns } from './turns';

export function Composer() {
  const { t } = useTranslation(['assistant', 'jobs']);
  const { typed, lines, excludedView, wantsFocus } = useQuestionDraft();
  const isRunning = useIsRunning();
  const view = useView();
  const { id } = useRepository();
  const subject = lines ?? subjectOf(view === excludedView ? undefined : view, id);
  const field = useRef<HTMLTextAreaElement>(null);
  const [caret, setCaret] = useState<number | null>(null);
  const mentions = useMentionList(typed, caret, (text, at) => {
    flushSync(() => useQuestionDraft.setState({ typed: text }));
    field.current?.setSelectionRange(at, at);
    setCaret(at);
  });

  useEffect(() => {
    if (!wantsFocus) return;
    field.current?.focus();
    useQuestionDraft.setState({ wantsFocus: false });
  }, [wantsFocus]);

  function followCaret({ selectionStart, selectionEnd }: HTMLTextAreaElement) {
    setCaret(selectionStart === selectionEnd ? selectionEnd : null);
  }

  function send() {
    if (isRunning || !typed.trim()) return;
    submitTurn({ text: typed.trim(), subject });
    useQuestionDraft.setState({ typed: '', wantsFocus: true });
  }

  function onKeyDown(event: KeyboardEvent) {
    if (isComposing(event.nativeEvent)) return;
    if (mentions.handleKey(event)) return event.preventDefault();
    if (event.key === 'Escape') stopTurn();
    if (event.key === 'ArrowUp' && !typed) {
      useQuestionDraft.setState({ typed: useTurns.getState().turns.at(-1)?.request.text ?? '' });
    }
    if (event.key === 'Enter' && !event.shiftKey) {
      event.preventDefault();
      send();
    }
  }

  return (
    <div className="composer">
      {mentions.list}
      <textarea
        {...mentions.fieldProps}
        aria-autocomplete="list"
        ref={field}
        aria-label={t('question')}
        placeholder={t(subject ? 'jobs:askAboutSelection' : 'jobs:askAboutProject')}
        value={typed}
        onChange={({ target }) => {
          useQuestionDraft.setState({ typed: target.value });
          followCaret(target);
        }}
        onSelect={({ currentTarget }) => followCaret(currentTarget)}
        onBlur={() => setCaret(null)}
        onKeyDown={onKeyDown}
      />
      <div className="line">
        {subject && (
          <span className="chip context" title={t('contextHint')}>
            <span className="ellipsis">{subjectLabel(subject)}</span>
            <IconButton
              icon={X}
              label={t('leaveOut')}
              onClick={() => useQuestionDraft.setState({ lines: null, excludedView: view, wantsFocus: true })}
            />
          </span>
        )}
        {isRunning ? (
          <Button className="push" icon={Square} onClick={stopTurn}>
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
