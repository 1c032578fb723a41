import { ChevronDown, ChevronUp } from 'lucide-react';
import { useEffect, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { ConflictPassage, SideName } from '../../core/schemas/conflict';
import type { MarkedConflict } from '../../core/schemas/conflict-markers';
import { useCommand } from '../app/commands';
import { Editor } from '../editor/Editor';
import { type CodeEditor, lineHeight } from '../editor/monaco';
import { Button, IconButton } from '../ui/Button';
import { isFocusWaitingFor } from '../ui/focus';
import { MenuButton } from '../ui/Menu';
import { CertainOffer } from './CertainOffer';
import type { AskedConflict } from './slots';
import { conflictResolvers } from './slots';
import { wordDecorations, wordsInConflict } from './words';

interface ResultEditorProps {
  path: string;
  text: string;
  onChange(text: string): void;
  conflicts: MarkedConflict[];
  current: MarkedConflict | undefined;
  /** The current conflict, as the three versions have it. */
  passage: ConflictPassage | undefined;
  onCursorLine(line: number): void;
  names: { ours: string; theirs: string };
  /** The whole text of each side. */
  sides: Record<SideName, string>;
  /** What a resolver is told about the file, along with a conflict. */
  file: Omit<AskedConflict, 'conflict'>;
}

function lineRange(first: number, last: number) {
  return { startLineNumber: first, startColumn: 1, endLineNumber: last, endColumn: 1 };
}

function decorationsOf(conflict: MarkedConflict, isCurrent: boolean) {
  const { start, end, ours, theirs } = conflict;
  const band = (first: number, last: number, className: string) => ({
    range: lineRange(first, last),
    options: { isWholeLine: true, className },
  });
  return [
    band(start, start + ours.length, 'conflict-ours'),
    band(end - theirs.length, end, 'conflict-theirs'),
    ...(isCurrent
      ? [{ range: lineRange(start, end), options: { marginClassName: 'conflict-current' } }]
      : []),
  ];
}

/** Replaces a conflict and its markers, as an edit that Undo in the editor takes back. */
function replaceConflict(
  editor: CodeEditor,
  { start, end }: MarkedConflict,
  lines: readonly string[],
  endsInNewline: boolean,
): void {
  const model = editor.getModel();
  if (!model) return;
  // Git ends each side with a line end, so that the marker has a line of its own, even where the file had none.
  const endsFile = end + 1 === model.getLineCount() && model.getLineContent(end + 1) === '';
  const ending = end < model.getLineCount() && lines.length > 0 && (endsInNewline || !endsFile) ? '\n' : '';
  const range = model.validateRange(lineRange(start, end + 1));
  editor.pushUndoStop();
  editor.executeEdits('conflict', [{ range, text: lines.join('\n') + ending }]);
  editor.pushUndoStop();
}

export function ResultEditor({
  path,
  text,
  onChange,
  conflicts,
  current,
  passage,
  onCursorLine,
  names,
  sides,
  file,
}: ResultEditorProps) {
  const { t } = useTranslation('conflicts');
  const [editor, setEditor] = useState<CodeEditor>();
  const [asked, setAsked] = useState<AskedConflict & { id: string; resolver: number }>();
  const resolvers = conflictResolvers.useEntries();
  const Proposal = resolvers.find(({ key }) => key === asked?.resolver)?.item.Proposal;
  const position = current ? conflicts.indexOf(current) : -1;

  useEffect(() => {
    const marks = editor?.createDecorationsCollection(
      conflicts.flatMap((conflict) => decorationsOf(conflict, conflict === current)),
    );
    return () => marks?.clear();
  }, [editor, conflicts, current]);

  useEffect(() => {
    if (!editor || !current) return;
    const words = wordsInConflict({ ...current, base: current.base ?? passage?.base.lines ?? null });
    const marks = editor.createDecorationsCollection([
      ...wordDecorations(current.start + 1, words.ours, 'ours'),
      ...wordDecorations(current.end - current.theirs.length, words.theirs, 'theirs'),
    ]);
    return () => marks.clear();
  }, [editor, current, passage]);

  function goTo(line: number | undefined, within = editor) {
    if (line === undefined) return;
    within?.setPosition({ lineNumber: line, column: 1 });
    within?.setScrollTop(within.getTopForLineNumber(line) - 2 * lineHeight);
  }

  function step(by: -1 | 1) {
    goTo(conflicts.at((position + by) % conflicts.length)?.start);
  }

  function applyResolution(conflict: MarkedConflict, lines: readonly string[], endsInNewline = true) {
    if (!editor) return;
    const next = conflicts[conflicts.indexOf(conflict) + 1];
    replaceConflict(editor, conflict, lines, endsInNewline);
    if (next) goTo(next.start + lines.length - (conflict.end - conflict.start + 1));
    else if (conflicts.length > 1) goTo(conflicts[0]?.start);
  }

  function take(...taken: SideName[]) {
    if (!current) return;
    const lines = taken.flatMap((side) => current[side]);
    const last = taken.findLast((side) => current[side].length > 0);
    applyResolution(current, lines, !last || sides[last].endsWith('\n'));
  }

  // Until Monaco has loaded there is no editor to change, and a click would be lost.
  const canAct = current !== undefined && editor !== undefined;
  const certain = passage?.certain;
  const command = { menu: 'repository', enabled: canAct } as const;
  useCommand({
    ...command,
    id: 'conflict.previous',
    title: t('previous'),
    shortcut: 'Shift+F7',
    run: () => step(-1),
  });
  useCommand({ ...command, id: 'conflict.next', title: t('next'), shortcut: 'F7', run: () => step(1) });
  useCommand({
    ...command,
    id: 'conflict.ours',
    title: t('take', { name: names.ours }),
    shortcut: 'Alt+1',
    run: () => take('ours'),
  });
  useCommand({
    ...command,
    id: 'conflict.theirs',
    title: t('take', { name: names.theirs }),
    shortcut: 'Alt+2',
    run: () => take('theirs'),
  });
  const bothTitle = (side: SideName) => t('takeBothFirst', { name: names[side] });
  useCommand({
    ...command,
    id: 'conflict.oursFirst',
    title: bothTitle('ours'),
    shortcut: 'Alt+Shift+1',
    run: () => take('ours', 'theirs'),
  });
  useCommand({
    ...command,
    id: 'conflict.theirsFirst',
    title: bothTitle('theirs'),
    shortcut: 'Alt+Shift+2',
    run: () => take('theirs', 'ours'),
  });

  return (
    <div className="pane conflict-result">
      <div className="conflict-tools line">
        <b>{t('result')}</b>
        <span className={current ? 'dim' : 'ok'} role="status">
          {current ? t('position', { position: position + 1, total: conflicts.length }) : t('noneLeft')}
        </span>
        {canAct && (
          <>
            <IconButton icon={ChevronUp} label={t('previous')} onClick={() => step(-1)} />
            <IconButton icon={ChevronDown} label={t('next')} onClick={() => step(1)} />
            {resolvers.map(({ key, item }) => (
              <item.Button
                key={key}
                onClick={() =>
                  setAsked({ ...file, conflict: current, id: crypto.randomUUID(), resolver: key })
                }
              />
            ))}
            <Button className="push conflict-take ours" title="Alt+1" onClick={() => take('ours')}>
              <span className="ellipsis">{t('take', { name: names.ours })}</span>
            </Button>
            <Button className="conflict-take theirs" title="Alt+2" onClick={() => take('theirs')}>
              <span className="ellipsis">{t('take', { name: names.theirs })}</span>
            </Button>
            <MenuButton
              items={() => [
                { label: t('first', { name: names.ours }), run: () => take('ours', 'theirs') },
                { label: t('first', { name: names.theirs }), run: () => take('theirs', 'ours') },
              ]}
            >
              <Button>
                {t('takeBoth')}
                <ChevronDown />
              </Button>
            </MenuButton>
          </>
        )}
      </div>
      {asked && Proposal && (
        <Proposal
          key={asked.id}
          asked={asked}
          lines={file.lines}
          conflicts={conflicts}
          onAccept={(conflict, lines) => {
            applyResolution(conflict, lines);
            setAsked(undefined);
            editor?.focus();
          }}
          onClose={() => setAsked(undefined)}
        />
      )}
      <Editor
        path={path}
        label={t('resultOf', { path })}
        text={text}
        onChange={onChange}
        onMount={(mounted) => {
          setEditor(mounted);
          mounted.onDidChangeCursorPosition(({ position: cursor }) => onCursorLine(cursor.lineNumber));
          goTo(conflicts[0]?.start, mounted);
          // The focus belongs here, not in one of the versions above, which cannot be edited.
          if (
            isFocusWaitingFor(mounted.getContainerDomNode()) ||
            document.activeElement?.closest('.conflict-version')
          )
            mounted.focus();
          return undefined;
        }}
      />
      {canAct && certain && (
        <CertainOffer lines={certain} onAccept={() => applyResolution(current, certain)} />
      )}
    </div>
  );
}
