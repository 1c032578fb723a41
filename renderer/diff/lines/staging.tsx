import { useTranslation } from 'react-i18next';
import type { Comparison, LineSelection } from '../../../core/schemas/git';
import { useCommand } from '../../app/commands';
import { useWrite } from '../../app/queries';
import { proposePlan } from '../../plans/propose';
import { Button } from '../../ui/Button';
import type { DiffLine } from './layout';

export interface LineAction {
  kind: 'stage' | 'unstage' | 'discard';
  disabled: boolean;
  run(selection: LineSelection): void;
}

export function selectionOf(path: string, version: string, lines: readonly DiffLine[]): LineSelection {
  return {
    path,
    version,
    removed: lines.flatMap(({ kind, oldNumber }) => (kind === 'removed' ? [oldNumber] : [])),
    added: lines.flatMap(({ kind, newNumber }) => (kind === 'added' ? [newNumber] : [])),
  };
}

export function sizeOf({ removed, added }: LineSelection): number {
  return removed.length + added.length;
}

/** What can be done to lines of this comparison: nothing, unless it is one side of the working changes. */
export function useLineActions({ kind }: Comparison, onDone: (moved: LineSelection) => void): LineAction[] {
  const move = useWrite(kind === 'staged' ? 'changes.unstageLines' : 'changes.stageLines');
  const disabled = move.isPending;
  const run = (selection: LineSelection) => move.mutate(selection, { onSuccess: () => onDone(selection) });
  const discard = (lines: LineSelection) => proposePlan({ kind: 'discard', paths: [lines.path], lines });
  if (kind === 'staged') return [{ kind: 'unstage', disabled, run }];
  if (kind !== 'unstaged') return [];
  return [
    { kind: 'discard', disabled, run: discard },
    { kind: 'stage', disabled, run },
  ];
}

export function LineCommand({ action, target }: { action: LineAction; target(): LineSelection }) {
  const { t } = useTranslation('diff');
  useCommand({
    id: `diff.${action.kind}Lines`,
    title: t(`${action.kind}.command`),
    menu: 'repository',
    shortcut: action.kind === 'discard' ? 'Mod+Shift+D' : 'Mod+D',
    run() {
      const selection = target();
      if (!action.disabled && sizeOf(selection) > 0) action.run(selection);
    },
  });
  return null;
}

export function HunkButtons({
  actions,
  target,
}: {
  actions: readonly LineAction[];
  target(): LineSelection;
}) {
  const { t } = useTranslation('diff');
  return (
    <span className="push line tools">
      {actions.map(({ kind, disabled, run }) => (
        <Button
          key={kind}
          variant="quiet"
          className={kind === 'discard' ? '' : 'leading'}
          disabled={disabled}
          onClick={() => run(target())}
        >
          {t(`${kind}.hunk`)}
        </Button>
      ))}
    </span>
  );
}

interface SelectionBarProps {
  actions: readonly LineAction[];
  selection: LineSelection;
  isStale: boolean;
  top: number;
}

/** Floats under the selected lines. */
export function SelectionBar({ actions, selection, isStale, top }: SelectionBarProps) {
  const { t } = useTranslation('diff');
  return (
    <div className="selection-bar line" style={{ top }}>
      {isStale ? (
        <span role="status">{t('selectionStale')}</span>
      ) : (
        actions.map(({ kind, disabled, run }) => (
          <Button
            key={kind}
            variant={kind === 'discard' ? 'plain' : 'primary'}
            disabled={disabled}
            onMouseDown={(event) => event.preventDefault()}
            onClick={() => run(selection)}
          >
            {t(`${kind}.lines`, { count: sizeOf(selection) })}
          </Button>
        ))
      )}
    </div>
  );
}
