import { Redo2, Undo2 } from 'lucide-react';
import { useTranslation } from 'react-i18next';
import type { NextUndos } from '../../core/schemas/journal';
import { waitForWrites } from '../app/api';
import { useCommand } from '../app/commands';
import { type DraftStep, draftSteps } from '../app/draft-steps';
import { shortcutLabel } from '../app/keys';
import { translateMessage } from '../app/language';
import { useRead } from '../app/queries';
import { useApi, useWindowState } from '../app/window-state';
import { Button } from '../ui/Button';
import { notifyOutcome } from './outcome';
import { requestUndo, useIsUndoing } from './undo';

type Kind = 'undo' | 'redo';

const shortcuts = { undo: 'Mod+Z', redo: 'Mod+Shift+Z' };

/** Finds a draft's step that is more recent than anything in the journal. */
function findDraftStep(
  kind: Kind,
  steps: readonly DraftStep[],
  next: NextUndos | undefined,
): DraftStep | undefined {
  const rivals = [next?.undo, kind === 'redo' ? next?.redo : null];
  return steps.find(
    (step) => step.kind === kind && rivals.every((entry) => !entry || Date.parse(entry.createdAt) < step.at),
  );
}

/** Undo or Redo, named after what it will act on: as a button, a menu item and a shortcut. */
function UndoButton({ kind, steps }: { kind: Kind; steps: readonly DraftStep[] }) {
  const { t } = useTranslation('plans');
  const api = useApi();
  const isMac = useWindowState().platform === 'mac';
  const isUndoing = useIsUndoing();
  const { data: shown, error } = useRead('journal.next', undefined);
  const [step, entry] = [findDraftStep(kind, steps, shown), shown?.[kind]];
  const summary = step?.summary ?? (entry && translateMessage(entry.summary));
  const isPossible = Boolean(step ?? entry?.undoable);
  const name = !isPossible ? 'impossible' : !step && entry?.kind === 'go-back' ? 'go-back' : kind;
  const title = summary ? t(`undo.named.${name}`, { summary }) : t(`undo.unnamed.${kind}`);

  function act(next: NextUndos | undefined) {
    const draft = findDraftStep(kind, steps, next);
    if (!draft) return requestUndo(api, kind, next?.[kind]?.id);
    draft.run();
    return notifyOutcome(t(`undo.done.${kind}`, { summary: draft.summary }));
  }

  useCommand({
    id: `journal.${kind}`,
    title,
    menu: 'edit',
    shortcut: shortcuts[kind],
    // Where Undo has stopped, as at a push, its key says why. It also works straight after the first write of all.
    enabled: isPossible || kind === 'undo',
    // The key may follow a write so closely that the name on screen is still that of the one before.
    async run() {
      await waitForWrites();
      await act(await api('journal.next', undefined));
    },
  });

  if (error || !summary || (!isPossible && (kind === 'redo' || entry?.state === 'running'))) return null;
  return (
    <Button
      variant="quiet"
      className={isPossible ? kind : ''}
      icon={kind === 'undo' ? Undo2 : Redo2}
      title={`${title} (${shortcutLabel(shortcuts[kind], isMac)})`}
      disabled={isUndoing}
      onClick={() => act(shown)}
    >
      <span className="ellipsis">{title}</span>
    </Button>
  );
}

export function UndoStatus() {
  const steps = draftSteps.useResults();
  return (
    <div className="undo-status line">
      <UndoButton kind="redo" steps={steps} />
      <UndoButton kind="undo" steps={steps} />
    </div>
  );
}
