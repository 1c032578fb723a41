import { ArrowDown, ArrowUp, GripVertical } from 'lucide-react';
import { type KeyboardEvent, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { shortId } from '../../core/schemas/git';
import { rebaseStepSchema } from '../../core/schemas/operation';
import type { RebaseRow } from '../../core/schemas/plan';
import { shortcutOf } from '../app/keys';
import { show } from '../app/navigation';
import { Button, IconButton } from '../ui/Button';
import { rowHeight, VirtualList } from '../ui/VirtualList';
import { canMove, canSetAction, move, type RebaseAction, takesMessage } from './rebase-steps';

const actions = rebaseStepSchema.shape.action.options;
const keyOf = (action: RebaseAction) => action.charAt(0).toUpperCase();
const tones = { pick: 'dim', reword: 'accent', edit: 'warn', squash: 'ok', fixup: 'ok', drop: 'bad' };

interface StepListProps {
  rows: readonly RebaseRow[];
  /** The message that each row's commit will have. */
  messages: readonly string[];
  active: number;
  /** The commit at which the rehearsal stopped. */
  conflict: string | undefined;
  onPick(index: number): void;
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

export function StepList({ rows, messages, active, conflict, onPick, onChange }: StepListProps) {
  const { t } = useTranslation('plans');
  const [drag, setDrag] = useState<{ from: number; over: number } | null>(null);

  function moveRow(from: number, to: number) {
    if (!canMove(rows, from, to)) return;
    onPick(from);
    onChange(move(rows, from, to));
  }

  function setAction(index: number, action: RebaseAction) {
    if (canSetAction(rows, index, action))
      onChange(rows.map((row, at) => (at === index ? { ...row, action } : row)));
  }

  function onKeyDown(event: KeyboardEvent) {
    const pressed = shortcutOf(event, false);
    const action = actions.find((one) => keyOf(one) === pressed);
    if (action) setAction(active, action);
    else if (pressed === 'Alt+Up') moveRow(active, active - 1);
    else if (pressed === 'Alt+Down') moveRow(active, active + 1);
    else return;
    event.preventDefault();
  }

  /** Enter on a step with a message goes to that message; on any other it shows the commit. */
  function activate(index: number) {
    const row = rows[index];
    if (row && takesMessage(row)) document.querySelector<HTMLElement>('.rebase textarea')?.focus();
    else if (row) show({ kind: 'commit', id: row.commit });
  }

  return (
    <>
      <div className="line buttons step-buttons">
        {actions.map((action) => (
          <Button
            key={action}
            variant="quiet"
            title={`${t(`rebase.explanation.${action}`)} (${keyOf(action)})`}
            aria-pressed={rows[active]?.action === action}
            disabled={!canSetAction(rows, active, action)}
            onClick={() => setAction(active, action)}
          >
            {t(`rebase.action.${action}`)}
          </Button>
        ))}
        {([-1, 1] as const).map((step) => (
          <IconButton
            key={step}
            className={step < 0 ? 'push' : ''}
            icon={step < 0 ? ArrowUp : ArrowDown}
            label={t(step < 0 ? 'rebase.moveUp' : 'rebase.moveDown')}
            disabled={!canMove(rows, active, active + step)}
            onClick={() => moveRow(active, active + step)}
          />
        ))}
      </div>
      <div className="steps" style={{ height: rows.length * rowHeight }}>
        <VirtualList
          label={t('rebase.steps')}
          count={rows.length}
          active={active}
          onPick={onPick}
          onActivate={activate}
          onKeyDown={onKeyDown}
          menuFor={(index) =>
            actions.map((action) => ({
              label: t(`rebase.action.${action}`),
              detail: t(`rebase.explanation.${action}`),
              disabled: !canSetAction(rows, index, action),
              run() {
                onPick(index);
                setAction(index, action);
              },
            }))
          }
        >
          {(index) => {
            const row = rows[index];
            const isTarget = drag?.over === index && canMove(rows, drag.from, index);
            return (
              row && (
                // biome-ignore lint/a11y/noStaticElementInteractions: the list's keys and buttons do the same
                <div
                  className="step line"
                  data-action={row.action}
                  data-drop={isTarget ? (index < drag.from ? 'above' : 'below') : undefined}
                  draggable={!row.merge}
                  onDragStart={() => setDrag({ from: index, over: index })}
                  onDragOver={(event) => {
                    if (!drag) return;
                    if (canMove(rows, drag.from, index)) event.preventDefault();
                    if (drag.over !== index) setDrag({ ...drag, over: index });
                  }}
                  onDrop={() => {
                    if (drag) moveRow(drag.from, index);
                    setDrag(null);
                  }}
                  onDragEnd={() => setDrag(null)}
                >
                  <Step row={row} message={messages[index] ?? ''} conflicts={row.commit === conflict} />
                </div>
              )
            );
          }}
        </VirtualList>
      </div>
    </>
  );
}
