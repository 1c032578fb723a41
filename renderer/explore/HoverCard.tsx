import { useEffect, useRef, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { runAfter } from '../../core/api/idle';
import { useCommand } from '../app/commands';
import { notify, notifyFailure } from '../app/notices';
import { useRead } from '../app/queries';
import { type Word, wordAt, wordAtCursor } from '../editor/cursor';
import { type CodeEditor, lineHeight } from '../editor/monaco';
import { visibleName } from '../ui/PathLabel';

const pointerPauseMs = 350;
const cardWidth = 560;
/** Monaco's `MouseTargetType.CONTENT_TEXT`. */
const overText = 6;

interface HoverProps {
  editor: CodeEditor;
  path: string;
  rev: string | undefined;
}

function Card({ editor, path, rev, word, isAsked }: HoverProps & { word: Word; isAsked: boolean }) {
  const { t } = useTranslation(['explore', 'graph']);
  const { data, error } = useRead(
    'explore.summary',
    { ...word, path, rev },
    rev ? {} : { dependsOn: ['files'] },
  );
  useEffect(() => {
    if (!isAsked) return;
    if (error) notifyFailure(error);
    else if (data === null) notify(t('graph:cursor.notFound', { word: word.word }));
  }, [isAsked, data, error]);
  const spot = editor.getScrolledVisiblePosition({ lineNumber: word.line, column: word.column });
  if (!data || !spot) return null;
  const frame = editor.getContainerDomNode().getBoundingClientRect();
  const top = frame.top + spot.top;
  const side = top > innerHeight / 2 ? { bottom: innerHeight - top + 2 } : { top: top + lineHeight + 2 };
  const left = Math.max(0, Math.min(frame.left + spot.left, innerWidth - cardWidth - 8));
  const { symbol, signature, doc, isCertain, others } = data;
  return (
    <div
      className="hover-card"
      role="tooltip"
      aria-live="polite"
      style={{ ...side, left, maxWidth: cardWidth }}
    >
      <code>{signature || symbol.name}</code>
      {doc && <p>{doc}</p>}
      <div className="line dim small">
        <span className="ellipsis">{`${symbol.name} · ${visibleName(symbol.path)}:${symbol.line}`}</span>
        {!isCertain && <span className="tag warn">{t('graph:possible')}</span>}
        {others > 0 && <span className="shortcut">{t('hover.others', { count: others })}</span>}
        <span className="push shortcut">F12</span>
      </div>
    </div>
  );
}

/** Shows the signature and the comment of the name that the pointer rests on, or on request of the one at the cursor. */
export function HoverCard(props: HoverProps) {
  const { t } = useTranslation(['explore', 'graph']);
  const { editor } = props;
  const [shown, setShown] = useState<{ word: Word; isAsked: boolean }>();
  const pointed = useRef('');

  useEffect(() => {
    let cancel = () => {};
    function point(word: Word | null) {
      const key = JSON.stringify(word);
      if (key === pointed.current) return;
      pointed.current = key;
      hide();
      if (word) cancel = runAfter(pointerPauseMs, () => setShown({ word, isAsked: false }));
    }
    function hide() {
      cancel();
      setShown(undefined);
    }
    const listeners = [
      editor.onMouseMove(({ target }) =>
        point(target.type === overText ? wordAt(editor, target.position) : null),
      ),
      editor.onMouseLeave(() => point(null)),
      editor.onMouseDown(hide),
      editor.onKeyDown(hide),
      editor.onDidScrollChange(({ scrollTopChanged, scrollLeftChanged }) => {
        if (scrollTopChanged || scrollLeftChanged) hide();
      }),
      editor.onDidBlurEditorText(hide),
    ];
    return () => {
      cancel();
      for (const listener of listeners) listener.dispose();
    };
  }, [editor]);

  useCommand({
    id: 'explore.describe',
    title: t('hover.command'),
    menu: 'view',
    shortcut: 'Alt+F12',
    run() {
      const word = wordAtCursor(editor);
      editor.focus();
      if (word) setShown({ word, isAsked: true });
      else notify(t('graph:cursor.noWord'));
    },
  });
  return shown && <Card {...props} {...shown} />;
}
