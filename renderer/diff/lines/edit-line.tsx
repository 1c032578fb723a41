import { type KeyboardEvent, type RefObject, useLayoutEffect, useRef, useState } from 'react';
import { useTranslation } from 'react-i18next';
import type { LineEdit } from '../../../core/schemas/changes';
import { useCommand } from '../../app/commands';
import { isComposing } from '../../app/keys';
import type { MenuItem } from '../../app/menu-item';
import { notify } from '../../app/notices';
import { useWrite } from '../../app/queries';
import { useRepository } from '../../app/window-state';
import { Button } from '../../ui/Button';
import { Failure } from '../../ui/States';
import type { DiffEntry } from '../entry';
import type { FileEditors } from './file-editors';
import './edit-line.css';

const shortcut = 'F2';

/** A line that is being edited, with the place of its text in the diff and the part of it that was selected. */
interface OpenLine extends Omit<LineEdit, 'after'> {
  box: { top: number; left: number; tabSize: number };
  selected: [start: number, end: number];
}

function LineField({ open: { box, selected, ...edit }, onClose }: { open: OpenLine; onClose(): void }) {
  const { t } = useTranslation(['diff', 'common']);
  const field = useRef<HTMLTextAreaElement>(null);
  const [after, setAfter] = useState(edit.before);
  const write = useWrite('changes.editLine', { inlineError: true });
  useLayoutEffect(() => {
    field.current?.focus({ preventScroll: true });
    field.current?.setSelectionRange(...selected);
  }, [selected]);

  function save() {
    if (after === edit.before) onClose();
    else if (!write.isPending) write.mutate({ ...edit, after }, { onSuccess: onClose });
  }

  function onKeyDown(event: KeyboardEvent) {
    if (isComposing(event.nativeEvent) || (event.key !== 'Enter' && event.key !== 'Escape')) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.key === 'Enter') save();
    else onClose();
  }

  return (
    <div className="line-field" style={box}>
      <textarea
        ref={field}
        className="mono"
        aria-label={t('edit.field', { line: edit.line, path: edit.path })}
        spellCheck={false}
        value={after}
        readOnly={write.isPending}
        onChange={(event) => setAfter(event.target.value)}
        onKeyDown={onKeyDown}
        onContextMenu={(event) => event.stopPropagation()}
      />
      <div className="line-field-tools">
        {write.error && <Failure error={write.error} />}
        <div className="line">
          <Button className="push" title="Esc" onClick={onClose}>
            {t('common:cancel')}
          </Button>
          <Button variant="primary" title="Enter" busy={write.isPending} onClick={save}>
            {t('edit.save')}
          </Button>
        </div>
      </div>
    </div>
  );
}

function EditCommand({ run }: { run(): void }) {
  const { t } = useTranslation('diff');
  useCommand({ id: 'diff.editLine', title: t('edit.command'), menu: 'edit', shortcut, run });
  return null;
}

/** Lets a line of the working file be edited where the unstaged diff shows it. */
export function useLineEditing(
  { comparison, file }: DiffEntry,
  version: string | null,
  editors: RefObject<FileEditors | null>,
) {
  const { t } = useTranslation('diff');
  const { readOnly } = useRepository();
  const [open, setOpen] = useState<OpenLine | null>(null);
  const isEditable = comparison.kind === 'unstaged' && version !== null && !readOnly;

  function lineAtCursor() {
    const column = editors.current?.active;
    const line = column?.lines[column.cursorRow];
    return isEditable && !open && line?.kind !== 'removed' ? line : undefined;
  }

  function begin() {
    const [line, column] = [lineAtCursor(), editors.current?.active];
    if (!line || !column || !version) return open ? undefined : notify(t('edit.notHere'));
    const { editor, element, cursorRow } = column;
    const range = editor.getSelection();
    const start = (range?.startLineNumber === range?.endLineNumber && range?.startColumn) || 1;
    const end = (range?.startLineNumber === range?.endLineNumber && range?.endColumn) || 1;
    const left = element.offsetLeft + editor.getLayoutInfo().contentLeft;
    const box = { top: column.top(cursorRow), left, tabSize: editor.getModel()?.getOptions().tabSize ?? 4 };
    return setOpen({
      path: file.path,
      version,
      line: line.newNumber,
      before: line.text,
      box,
      selected: [start - 1, end - 1],
    });
  }

  function close() {
    setOpen(null);
    editors.current?.active?.editor.focus();
  }

  return {
    isOpen: open !== null,
    menuItems: (): MenuItem[] =>
      lineAtCursor() ? [{ label: t('edit.line'), detail: shortcut, run: begin }, 'separator'] : [],
    /** The action for a selection that lies within one line. */
    forSelection() {
      const range = editors.current?.active?.editor.getSelection();
      return lineAtCursor() && range?.startLineNumber === range?.endLineNumber ? begin : undefined;
    },
    render: (isCurrent: boolean) => (
      <>
        {open && <LineField open={open} onClose={close} />}
        {isCurrent && isEditable && <EditCommand run={begin} />}
      </>
    ),
  };
}
