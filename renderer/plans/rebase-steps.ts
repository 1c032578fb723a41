import type { RebaseStep } from '../../core/schemas/operation';
import type { RebaseRow } from '../../core/schemas/plan';

export type RebaseAction = RebaseStep['action'];

const autosquashSubject = /^(?:fixup|squash|amend)! .*\s*/;

export function isMarkedForAutosquash({ details }: RebaseRow): boolean {
  return autosquashSubject.test(details.subject);
}

/**
 * Reorders and changes the rows as the steps say. A commit that no step names is left unchanged, at the end.
 */
export function applySteps(rows: readonly RebaseRow[], steps: readonly RebaseStep[]): RebaseRow[] {
  const placed = new Map(steps.map((step, position) => [step.commit, { step, position }]));
  const positionOf = ({ commit }: RebaseRow) => placed.get(commit)?.position ?? steps.length;
  return rows
    .map((row) => {
      const { action, message } = placed.get(row.commit)?.step ?? row;
      return { ...row, action, message };
    })
    .sort((one, other) => one.segment - other.segment || positionOf(one) - positionOf(other));
}

export function canMove(rows: readonly RebaseRow[], from: number, to: number): boolean {
  const [row, other] = [rows[from], rows[to]];
  return !!row && !!other && from !== to && !row.merge && !other.merge && row.segment === other.segment;
}

export function move(rows: readonly RebaseRow[], from: number, to: number): RebaseRow[] {
  return rows.toSpliced(from, 1).toSpliced(to, 0, ...rows.slice(from, from + 1));
}

export function canSetAction(rows: readonly RebaseRow[], index: number, action: RebaseAction): boolean {
  const row = rows[index];
  if (!row || row.merge) return false;
  if (action !== 'squash' && action !== 'fixup') return true;
  return rows
    .slice(0, index)
    .some((above) => above.segment === row.segment && !above.merge && above.action !== 'drop');
}

/** For each row, the message that its commit has once that step is done. */
export function messagesOf(rows: readonly RebaseRow[]): string[] {
  let current = '';
  return rows.map(({ action, message, originalMessage }) => {
    if (action === 'pick' || action === 'edit') current = originalMessage;
    if (action === 'reword') current = message ?? originalMessage;
    if (action === 'squash') {
      current = message ?? `${current}\n\n${originalMessage.replace(autosquashSubject, '')}`.trimEnd();
    }
    return current;
  });
}

export function takesMessage({ action }: RebaseStep): boolean {
  return action === 'reword' || action === 'squash';
}

/**
 * Turns the rows into steps. Each message is given in full, so that the one on screen is the one committed.
 */
export function stepsOf(rows: readonly RebaseRow[]): RebaseStep[] {
  const messages = messagesOf(rows);
  return rows.map((row, index) => ({
    commit: row.commit,
    action: row.action,
    ...(takesMessage(row) ? { message: messages[index] } : {}),
  }));
}
