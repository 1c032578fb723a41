import { useTranslation } from 'react-i18next';
import type { LineSelection } from '../../../core/schemas/git';
import { useCommand } from '../../app/commands';
import { notify } from '../../app/notices';
import { useWrite } from '../../app/queries';
import { proposePlan } from '../../plans/propose';
import { Button } from '../../ui/Button';
import type { DiffEntry } from '../entry';
import type { DiffLine } from './layout';

export interface LineAction {
  kind: 'stage' | 'unstage' | 'discard' | 'stash';
  disabled: boolean;
  run(selection: LineSelection): void;
}

const shortcuts = { stage: 'Mod+D', unstage: 'Mod+D', discard: 'Mod+Shift+D', stash: undefined };

const isLeading = (kind: LineAction['kind']) => kind === 'stage' || kind === 'unstage';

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
export function useLineActions(
  { comparison: { kind }, file }: DiffEntry,
  onDone: (moved: LineSelection) => void,
): LineAction[] {
  const { t } = useTranslation('diff');
  const stashPart = useWrite('stash.createPart');
  const move = useWrite(kind === 'staged' ? 'changes.unstageLines' : 'changes.stageLines');
  const disabled = move.isPending || stashPart.isPending;
  const run = (selection: LineSelection) => move.mutate(selection, { onSuccess: () => onDone(selection) });
  const discard = (lines: LineSelection) => proposePlan({ kind: 'discard', paths: [lines.path], lines });
  function stash(lines: LineSelection) {
    const message = t('stash.message', { count: sizeOf(lines), path: lines.path });
    stashPart.mutateAsync({ message, part: { staged: kind === 'staged', lines } }).then(
      () => {
        onDone(lines);
        notify(t('stash.done', { message }));
      },
      // `useWrite` has already shown the failure.
      () => {},
    );
  }
  const stashing = file.status === 'modified' ? [{ kind: 'stash', disabled, run: stash } as const] : [];
  if (kind === 'staged') return [...stashing, { kind: 'unstage', disabled, run }];
  if (kind !== 'unstaged') return [];
  return [{ kind: 'discard', disabled, run: discard }, ...stashing, { kind: 'stage', disabled, run }];
}

export function LineCommand({ action, target }: { action: LineAction; target(): LineSelection }) {
  const { t } = useTranslation('diff');
  useCommand({
    id: `diff.${action.kind}Lines`,
    title: t(`${action.kind}.command`),
    menu: 'repository',
    shortcut: shortcuts[action.kind],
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
          className={isLeading(kind) ? 'leading' : ''}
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
  /** Edits the selected line, if it is one that can be edited. */
  onEdit: (() => void) | undefined;
}

/** Floats under the selected lines. */
export function SelectionBar({ actions, selection, isStale, top, onEdit }: SelectionBarProps) {
  const { t } = useTranslation('diff');
  return (
    <div className="selection-bar line" style={{ top }}>
      {onEdit && !isStale && (
        <Button onMouseDown={(event) => event.preventDefault()} onClick={onEdit}>
          {t('edit.line')}
        </Button>
      )}
      {isStale ? (
        <span role="status">{t('selectionStale')}</span>
      ) : (
        actions.map(({ kind, disabled, run }) => (
          <Button
            key={kind}
            variant={isLeading(kind) ? 'primary' : 'plain'}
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
