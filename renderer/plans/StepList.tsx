import { ArrowDown, ArrowUp, GripVertical } from 'lucide-react';
import type { KeyboardEvent } from 'react';
import { useTranslation } from 'react-i18next';
import { shortId } from '../../core/schemas/git';
import { rebaseStepSchema } from '../../core/schemas/operation';
import type { Preview, RebaseRow } from '../../core/schemas/plan';
import { runCommand } from '../app/commands';
import { shortcutOf } from '../app/keys';
import { useWindowState } from '../app/window-state';
import { Button, IconButton } from '../ui/Button';
import type { RowDrag } from '../ui/row-drag';
import type { useRowSelection } from '../ui/row-selection';
import { rowHeight, VirtualList } from '../ui/VirtualList';
import { canSetAction, moveRows, type RebaseAction, setAction, stepRows, takesMessage } from './rebase-steps';
import { VerdictIcon } from './Verdicts';

const actions = rebaseStepSchema.shape.action.options;
const keyOf = (action: RebaseAction) => action.charAt(0).toUpperCase();
const tones = { pick: 'dim', reword: 'accent', edit: 'warn', squash: 'ok', fixup: 'ok', drop: 'bad' };
const moveKeys: Record<string, -1 | 1> = { 'Alt+Up': 1, 'Alt+Down': -1, 'Mod+Up': 1, 'Mod+Down': -1 };

interface StepListProps {
  /** Oldest first, as they are run. The list shows them as History does, newest first. */
  rows: readonly RebaseRow[];
  /** The message that each row's commit will have. */
  messages: readonly string[];
  selection: ReturnType<typeof useRowSelection>;
  verdicts: Preview['verdicts'];
  /** The commit at which the rehearsal stopped. */
  conflict: string | undefined;
  onChange(rows: RebaseRow[]): void;
}

function Step({ row, message, conflicts }: { row: RebaseRow; message: string; conflicts: boolean }) {
  const { t } = useTranslation('plans');
  const subject = row.action === 'reword' ? message.split('\n', 1)[0] : row.details.subject;
  return (
    <>
      <GripVertical className="dim" />
      <span className={`action ${tones[row.action]}`}>
        {t(`rebase.action.${row.merge ? 'merge' : row.action}`)}
      </span>
      <code className="dim">{shortId(row.commit)}</code>
      <span className="subject ellipsis" title={subject}>
        {subject}
      </span>
      {row.branches.length > 0 && <span className="tag accent ellipsis">{row.branches.join(', ')}</span>}
      {row.alreadyUpstream && <span className="tag dim">{t('rebase.alreadyUpstream')}</span>}
      {row.published && <span className="tag dim">{t('rebase.published')}</span>}
      {conflicts && <span className="tag warn">{t('rebase.conflicts')}</span>}
    </>
  );
}

export function StepList({ rows, messages, selection, verdicts, conflict, onChange }: StepListProps) {
  const { t } = useTranslation('plans');
  const isMac = useWindowState().platform === 'mac';
  const { active, selected } = selection;
  const stepAt = (index: number) => rows.length - 1 - index;
  const allows = (picked: ReadonlySet<string>, action: RebaseAction) =>
    rows.some(({ commit }, step) => picked.has(commit) && canSetAction(rows, step, action));

  function change(changed: RebaseRow[] | null) {
    if (changed) onChange(changed);
  }

  function changeSelected(changed: RebaseRow[] | null) {
    selection.hold();
    change(changed);
  }

  function onKeyDown(event: KeyboardEvent) {
    const pressed = shortcutOf(event, isMac);
    const [action, by] = [actions.find((one) => keyOf(one) === pressed), moveKeys[pressed]];
    if (action) changeSelected(setAction(rows, selected, action));
    else if (by) changeSelected(stepRows(rows, selected, by));
    else return;
    event.preventDefault();
  }

  /** Enter on a step with a message goes to that message, and on any other to its diff. */
  function activate(index: number) {
    const row = rows[stepAt(index)];
    if (row && takesMessage(row)) document.querySelector<HTMLElement>('.rebase textarea')?.focus();
    else void runCommand('diff.focus');
  }

  function menuFor(index: number) {
    const picked = selection.takeAt(index);
    return actions.map((action) => ({
      label: t(`rebase.action.${action}`),
      detail: t(`rebase.explanation.${action}`),
      disabled: !allows(picked, action),
      run: () => change(setAction(rows, picked, action)),
    }));
  }

  const dropped = (index: number, place: string, commits: readonly string[]) =>
    moveRows(rows, new Set(commits), stepAt(index) + Number(place === 'above'));
  const drag: RowDrag = {
    commitsAt: (index) => [...selection.takeAt(index)],
    // A row lands on the far side of the one that it is dropped on.
    placesAt(index, commits) {
      const place =
        stepAt(index) > rows.findIndex(({ commit }) => commits.includes(commit)) ? 'above' : 'below';
      return dropped(index, place, commits) ? [place] : [];
    },
    onDrop: (index, place, commits) => changeSelected(dropped(index, place, commits)),
  };

  return (
    <>
      <div className="line buttons step-buttons">
        {actions.map((action) => (
          <Button
            key={action}
            variant="quiet"
            title={`${t(`rebase.explanation.${action}`)} (${keyOf(action)})`}
            aria-pressed={rows[stepAt(active)]?.action === action}
            disabled={!allows(selected, action)}
            onClick={() => changeSelected(setAction(rows, selected, action))}
          >
            {t(`rebase.action.${action}`)}
          </Button>
        ))}
        {([1, -1] as const).map((by) => (
          <IconButton
            key={by}
            className={by > 0 ? 'push' : ''}
            icon={by > 0 ? ArrowUp : ArrowDown}
            label={t(by > 0 ? 'rebase.moveUp' : 'rebase.moveDown')}
            disabled={!stepRows(rows, selected, by)}
            onClick={() => changeSelected(stepRows(rows, selected, by))}
          />
        ))}
      </div>
      <div className="steps" style={{ height: rows.length * rowHeight }}>
        <VirtualList
          label={t('rebase.steps')}
          count={rows.length}
          active={active}
          isSelected={selection.isSelected}
          onPick={selection.pick}
          onActivate={activate}
          onKeyDown={onKeyDown}
          ownKeys={Object.keys(moveKeys)}
          menuFor={menuFor}
          drag={drag}
        >
          {(index) => {
            const row = rows[stepAt(index)];
            const works = verdicts.find(({ commit }) => commit === row?.commit)?.works;
            return (
              row && (
                <div className="step line" data-action={row.action}>
                  <Step
                    row={row}
                    message={messages[stepAt(index)] ?? ''}
                    conflicts={row.commit === conflict}
                  />
                  {works && <VerdictIcon works={works} />}
                </div>
              )
            );
          }}
        </VirtualList>
      </div>
    </>
  );
}
