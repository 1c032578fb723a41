import { Redo2, Undo2 } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import { useCommand } from '../app/commands';
import { translateMessage } from '../app/language';
import { useRead } from '../app/queries';
import { useApi } from '../app/window-state';
import { Button, IconButton } from '../ui/Button';
import { originalEntryOf } from './journal-entries';
import { requestUndo, useIsUndoing } from './undo';

/** Registers Undo or Redo, named after what it will act on. */
function useUndoCommand(kind: 'undo' | 'redo', shortcut: string) {
  const { t } = useTranslation('plans');
  const api = useApi();
  const journal = useRead('journal.read', undefined).data;
  const entry = journal?.[kind === 'undo' ? 'nextUndo' : 'nextRedo'] ?? null;
  const original = journal && originalEntryOf(journal, entry);
  const wentBack = journal?.entries.some(({ id, kind }) => id === entry && kind === 'go-back');
  const command = {
    title: original
      ? t(`undo.named.${wentBack ? 'go-back' : kind}`, { summary: translateMessage(original.summary) })
      : t(`undo.unnamed.${kind}`),
    enabled: entry !== null,
    run: () => requestUndo(api, kind, entry ?? undefined),
  };
  // Where Undo has stopped, as at a push, its key says why.
  const explains = kind === 'undo' && Boolean(journal?.entries.length);
  useCommand({
    id: `journal.${kind}`,
    menu: 'edit',
    shortcut,
    ...command,
    enabled: command.enabled || explains,
  });
  return command;
}

export function PlansToolbar() {
  const isUndoing = useIsUndoing();
  const undo = useUndoCommand('undo', 'Mod+Z');
  const redo = useUndoCommand('redo', 'Mod+Shift+Z');

  return (
    <>
      {undo.enabled && (
        <Button className="undo-button" icon={Undo2} title={undo.title} busy={isUndoing} onClick={undo.run}>
          <span className="ellipsis">{undo.title}</span>
        </Button>
      )}
      {redo.enabled && <IconButton icon={Redo2} label={redo.title} disabled={isUndoing} onClick={redo.run} />}
    </>
  );
}
