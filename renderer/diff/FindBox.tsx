import { CaseSensitive, ChevronDown, ChevronUp, X } from 'lucide-react';
import { type KeyboardEvent, useLayoutEffect, useRef, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { runCommand } from '../app/commands';
import { isComposing } from '../app/keys';
import { IconButton } from '../ui/Button';
import { DiffCommands } from './DiffCommands';
import type { Find } from './find';

/** The text that is selected in the editor with the focus, if it is part of one line. */
function selectedCode(): string {
  const field = document.activeElement;
  if (!(field instanceof HTMLTextAreaElement) || !field.closest('.diff-editors')) return '';
  const text = field.value.slice(field.selectionStart, field.selectionEnd);
  return text.includes('\n') ? '' : text;
}

function Count({ find: { found, error, count, index } }: { find: Find }) {
  const { t } = useTranslation('diff');
  if (error)
    return (
      <span title={error.message} className="bad">
        {t('find.failed')}
      </span>
    );
  if (!found) return '…';
  const { isCut, notSearched } = found;
  const total = t(isCut ? 'find.atLeast' : 'find.total', { total: count });
  return (
    <>
      {count === 0 ? t('find.none') : t('find.place', { place: index < 0 ? '?' : index + 1, total })}
      {notSearched.length > 0 && (
        <span className="warn" title={notSearched.join('\n')}>
          {' · '}
          {t('find.notSearched', { count: notSearched.length })}
        </span>
      )}
    </>
  );
}

/** The field that searches all of a diff's files. One that `floats` lies over the diff, and only while it is in use. */
export function FindBox({ find, floats = false }: { find: Find; floats?: boolean }) {
  const { t } = useTranslation('diff');
  const field = useRef<HTMLInputElement>(null);
  const [request, setRequest] = useState<object | null>(null);
  useLayoutEffect(() => {
    if (!request) return;
    field.current?.focus();
    field.current?.select();
  }, [request]);

  function open() {
    const selected = selectedCode();
    if (selected) find.change({ typed: selected });
    setRequest({});
  }

  function close() {
    find.change({ typed: '' });
    setRequest(null);
    void runCommand('diff.focus');
  }

  function onKeyDown(event: KeyboardEvent) {
    if (isComposing(event.nativeEvent)) return;
    if (event.key === 'Escape') close();
    else if (event.key === 'Enter' && event.target === field.current) find.step(event.shiftKey ? -1 : 1);
    else return;
    event.preventDefault();
  }

  const isActive = floats || find.typed !== '';
  return (
    <>
      <DiffCommands
        find={open}
        nextMatch={() => (find.typed ? find.step(1) : open())}
        previousMatch={() => (find.typed ? find.step(-1) : open())}
      />
      {(request || !floats) && (
        <search className={floats ? 'find-box line floating' : 'find-box line'} onKeyDown={onKeyDown}>
          <input
            ref={field}
            className="input"
            aria-label={t('find.label')}
            placeholder={t('find.label')}
            spellCheck={false}
            maxLength={1000}
            value={find.typed}
            onChange={({ target }) => find.change({ typed: target.value })}
          />
          {isActive && (
            <>
              <span className="count dim small" aria-live="polite">
                {find.typed !== '' && <Count find={find} />}
              </span>
              <IconButton
                icon={CaseSensitive}
                label={t('find.matchCase')}
                aria-pressed={find.matchCase}
                onClick={() => find.change({ matchCase: !find.matchCase })}
              />
              <IconButton icon={ChevronUp} label={t('command.previousMatch')} onClick={() => find.step(-1)} />
              <IconButton icon={ChevronDown} label={t('command.nextMatch')} onClick={() => find.step(1)} />
              <IconButton icon={X} label={t('find.close')} onClick={close} />
            </>
          )}
        </search>
      )}
    </>
  );
}
