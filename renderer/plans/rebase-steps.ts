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

/**
 * Gathers the picked rows in the gap before row `gap`. Returns `null` if that changes nothing, or would take one across
 * a merge or a fork.
 */
export function moveRows(
  rows: readonly RebaseRow[],
  picked: ReadonlySet<string>,
  gap: number,
): RebaseRow[] | null {
  const isPicked = ({ commit }: RebaseRow) => picked.has(commit);
  const [first, last] = [rows.findIndex(isPicked), rows.findLastIndex(isPicked)];
  if (first < 0 || gap < 0 || gap > rows.length) return null;
  const passed = rows.slice(Math.min(first, gap), Math.max(last + 1, gap));
  if (passed.some(({ merge, segment }) => merge || segment !== rows[first]?.segment)) return null;
  const others = (part: readonly RebaseRow[]) => part.filter((row) => !isPicked(row));
  const moved = [...others(rows.slice(0, gap)), ...rows.filter(isPicked), ...others(rows.slice(gap))];
  return moved.some((row, index) => row !== rows[index]) ? moved : null;
}

/** Moves the picked rows past the next newer row, or with -1 the next older one. */
export function stepRows(rows: readonly RebaseRow[], picked: ReadonlySet<string>, by: -1 | 1) {
  const isPicked = ({ commit }: RebaseRow) => picked.has(commit);
  return moveRows(rows, picked, by > 0 ? rows.findLastIndex(isPicked) + 2 : rows.findIndex(isPicked) - 1);
}

/** Gives each picked row the action, if it can have it. Of several that are squashed, the oldest takes in the rest. */
export function setAction(rows: readonly RebaseRow[], picked: ReadonlySet<string>, action: RebaseAction) {
  const folds = action === 'squash' || action === 'fixup';
  const oldest = rows.findIndex(({ commit }) => picked.has(commit));
  const joins = folds && picked.size > 1;
  const rest = new Set([...picked].filter((commit) => !joins || commit !== rows[oldest]?.commit));
  const gathered = (joins && moveRows(rows, rest, oldest + 1)) || rows;
  return gathered.map((row, index) =>
    rest.has(row.commit) && canSetAction(gathered, index, action) ? { ...row, action } : row,
  );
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
