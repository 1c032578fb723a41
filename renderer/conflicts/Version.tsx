import { useEffect, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { ConflictPassage, SideName, Stop, TextConflict } from '../../core/schemas/conflict';
import { type CodeEditor, lineHeight } from '../editor/monaco';
import { SourceView } from '../editor/SourceView';
import { SideHeading, sideName } from './sides';
import { wordDecorations, wordsInConflict } from './words';

const narrowEditor = { lineNumbersMinChars: 4, lineDecorationsWidth: 6, wordWrap: 'on' } as const;

interface VersionProps {
  stop: Stop;
  conflict: TextConflict;
  name: 'base' | SideName;
  /** The current conflict. */
  passage: ConflictPassage | undefined;
}

/** One side of a conflicted file, or their base, at the current conflict. */
export function Version({ stop, conflict, name, passage }: VersionProps) {
  const { t } = useTranslation('conflicts');
  const [editor, setEditor] = useState<CodeEditor>();
  const title = name === 'base' ? t('base') : sideName(stop, name);
  const own = passage?.[name];
  // A gap is shown by the line before it, if there is one.
  const startLine = own && (own.lines.length > 0 ? own.startLine : Math.max(1, own.startLine - 1));

  useEffect(() => {
    if (!editor || !passage) return;
    const { base, ours, theirs } = passage;
    const words = wordsInConflict({ base: base.lines, ours: ours.lines, theirs: theirs.lines });
    const marks = editor.createDecorationsCollection(
      wordDecorations(passage[name].startLine, words[name], name),
    );
    return () => marks.clear();
  }, [editor, passage, name]);

  // The pane is short, so the conflict starts at its top, and stays there when its lines wrap anew.
  useEffect(() => {
    if (!editor || !startLine) return;
    let { width } = editor.getLayoutInfo();
    const reveal = () => editor.setScrollTop(editor.getTopForLineNumber(startLine) - lineHeight);
    reveal();
    const listener = editor.onDidLayoutChange((layout) => {
      if (layout.width !== width) queueMicrotask(reveal);
      width = layout.width;
    });
    return () => listener.dispose();
  }, [editor, startLine]);

  return (
    <section
      className={`pane conflict-version ${name}`}
      data-gap={own?.lines.length === 0 ? (own.startLine === 1 ? 'above' : 'below') : undefined}
      aria-label={title}
    >
      {name === 'base' ? (
        <div className="conflict-heading base">
          <b>{title}</b>
          <span className="dim small ellipsis">{t(conflict.present.base ? 'baseHint' : 'noBase')}</span>
        </div>
      ) : (
        <SideHeading stop={stop} side={name} path={conflict.path} lines={passage?.[name].changed} />
      )}
      <SourceView
        path={conflict.path}
        label={title}
        text={conflict[name]}
        options={narrowEditor}
        marked={
          own && startLine ? { startLine, endLine: startLine + Math.max(0, own.lines.length - 1) } : undefined
        }
        onMount={(mounted) => void setEditor(mounted)}
      />
    </section>
  );
}
