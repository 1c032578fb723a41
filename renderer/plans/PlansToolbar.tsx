import { ListChecks, LoaderCircle, Redo2, ScrollText, Undo2 } from 'lucide-react';
import { useEffect, useRef } from 'react';
import { useTranslation } from 'react-i18next';
import type { PlanHeading } from '../../core/api/plans';
import { useCommand } from '../app/commands';
import { translateMessage } from '../app/language';
import { show } from '../app/navigation';
import { notify } from '../app/notices';
import { useRead } from '../app/queries';
import { useApi } from '../app/window-state';
import { Button, IconButton } from '../ui/Button';
import { originalEntryOf } from './journal-entries';
import { isOpen } from './StateTag';
import { requestUndo, useIsUndoing } from './undo';

/** Says when an agent or a script proposes a plan, without taking over what the user is looking at. */
function useArrivalNotices(plans: readonly PlanHeading[] | undefined): void {
  const { t } = useTranslation('plans');
  const known = useRef<Set<string>>(null);
  useEffect(() => {
    if (!plans) return;
    for (const { id, state, origin, summary } of plans) {
      const isNew = known.current !== null && !known.current.has(id);
      if (!isNew || state !== 'pending' || (origin !== 'mcp' && origin !== 'cli')) continue;
      notify(t(`arrived.${origin}`, { summary: translateMessage(summary) }), {
        label: t('arrived.review'),
        run: () => show({ kind: 'plans', id }),
      });
    }
    known.current = new Set(plans.map(({ id }) => id));
  }, [plans, t]);
}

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
  const { t } = useTranslation('plans');
  const plans = useRead('plans.list', undefined).data;
  const open = plans?.filter(isOpen) ?? [];
  const isUndoing = useIsUndoing();
  const undo = useUndoCommand('undo', 'Mod+Z');
  const redo = useUndoCommand('redo', 'Mod+Shift+Z');
  const showPlans = () => show({ kind: 'plans' });
  const showJournal = () => show({ kind: 'journal' });
  useCommand({ id: 'plans', title: t('showPlans'), menu: 'view', shortcut: 'Mod+Shift+L', run: showPlans });
  useCommand({
    id: 'journal',
    title: t('journal.show'),
    menu: 'view',
    shortcut: 'Mod+Shift+J',
    run: showJournal,
  });
  useArrivalNotices(plans);

  return (
    <>
      {undo.enabled && (
        <Button className="undo-button" icon={Undo2} title={undo.title} busy={isUndoing} onClick={undo.run}>
          <span className="ellipsis">{undo.title}</span>
        </Button>
      )}
      {redo.enabled && <IconButton icon={Redo2} label={redo.title} disabled={isUndoing} onClick={redo.run} />}
      <IconButton icon={ScrollText} label={t('journal.title')} onClick={showJournal} />
      <Button onClick={showPlans}>
        {open.some(({ state }) => state === 'running') ? (
          <LoaderCircle className="spinner" />
        ) : (
          <ListChecks />
        )}
        {t('title')} {open.length > 0 && <b className="warn">{open.length}</b>}
      </Button>
    </>
  );
}
