import { type ClipboardEvent, useEffectEvent, useRef, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { useCommand } from '../app/commands';
import { isComposing } from '../app/keys';
import { Button } from '../ui/Button';
import { changeDraft, isBlank, type MessageParts, type NextCommit, splitMessage } from './draft';
import { Suggestion } from './Suggestion';
import { summaryButtons } from './slots';
import { UndoneOffer } from './UndoneOffer';

const longSummary = 72;
/** A field with more text than this takes seconds to lay out. */
const mostShownAtOnce = 100_000;

export function MessageFields({ next, readOnly }: { next: NextCommit; readOnly: boolean }) {
  const { t } = useTranslation('changes');
  const { parts, typed, context, status, undone, undoneSeen } = next;
  const summary = useRef<HTMLInputElement>(null);
  const description = useRef<HTMLTextAreaElement>(null);
  const [suggestion, setSuggestion] = useState<string | null>(null);
  const [showsAll, setShowsAll] = useState(false);
  const isShortened = (text: string) => !showsAll && text.length > mostShownAtOnce;
  const shown = (text: string) => ({
    value: isShortened(text) ? `${text.slice(0, 1000)}…` : text,
    readOnly: readOnly || isShortened(text),
  });
  const type = (change: Partial<MessageParts>) =>
    changeDraft({ typed: { ...parts, ...change }, ...(undone && !typed && { undoneSeen: undone.entry }) });

  useCommand({
    id: 'changes.summary',
    title: t('commands.summary'),
    menu: 'view',
    shortcut: 'Mod+G',
    revealsPane: true,
    run: () => summary.current?.focus(),
  });

  function accept(text: string) {
    changeDraft({ typed: splitMessage(text) });
    setSuggestion(null);
  }

  // Decided when the suggestion arrives, since the user may have typed while waiting.
  const onSuggested = useEffectEvent((text: string) => {
    const isUnwritten = isBlank(parts) || (!typed && context?.start?.source === 'template');
    if (isUnwritten) accept(text);
    else setSuggestion(text);
  });

  /** Splits a pasted message into summary and description, since a one-line field would join its lines. */
  function pasteLines(event: ClipboardEvent<HTMLInputElement>) {
    const pasted = splitMessage(event.clipboardData.getData('text/plain').trim());
    if (!pasted.description || event.currentTarget.readOnly) return;
    event.preventDefault();
    const { value, selectionStart, selectionEnd } = event.currentTarget;
    type({
      summary: value.slice(0, selectionStart ?? 0) + pasted.summary + value.slice(selectionEnd ?? 0),
      description: [pasted.description, parts.description].filter(Boolean).join('\n\n'),
    });
  }

  return (
    <>
      {suggestion && !readOnly && (
        <Suggestion
          text={suggestion}
          onUse={() => accept(suggestion)}
          onDismiss={() => setSuggestion(null)}
        />
      )}
      {undone && typed && undoneSeen !== undone.entry && !readOnly && (
        <UndoneOffer undone={undone} typed={typed} />
      )}
      <div className="commit-summary">
        <input
          ref={summary}
          className="input"
          aria-label={t('summary')}
          placeholder={t('summary')}
          {...shown(parts.summary)}
          onChange={(event) => type({ summary: event.target.value })}
          onPaste={pasteLines}
          onKeyDown={({ key, ctrlKey, metaKey, nativeEvent }) => {
            if (key !== 'Enter' || ctrlKey || metaKey || isComposing(nativeEvent)) return;
            nativeEvent.preventDefault();
            description.current?.focus();
          }}
        />
        <summaryButtons.Outlet
          enabled={!readOnly && Boolean(status?.totals.staged)}
          onSuggested={onSuggested}
        />
      </div>
      <textarea
        ref={description}
        className="commit-description input"
        aria-label={t('description')}
        placeholder={context?.start?.guidance || t('description')}
        title={context?.start?.guidance || undefined}
        {...shown(parts.description)}
        onChange={(event) => type({ description: event.target.value })}
      />
      {Object.values(parts).some(isShortened) && (
        <Button variant="quiet" onClick={() => setShowsAll(true)}>
          {t('showWholeMessage')}
        </Button>
      )}
      {parts.summary.length > longSummary && (
        <p className="dim small">{t('longSummary', { amount: parts.summary.length })}</p>
      )}
    </>
  );
}
