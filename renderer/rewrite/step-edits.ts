/* The edits that are a rebase in place: squash, fix up, drop and reorder. */

import { msg } from '../../core/schemas/message';
import type { Operation } from '../../core/schemas/operation';
import type { RebaseRow } from '../../core/schemas/plan';
import { Refusal } from '../../core/schemas/refusal';
import type { Api } from '../app/api';
import { messagesOf, moveRows, setAction, stepRows, stepsOf } from '../plans/rebase-steps';
import type { Edit } from './edit-queue';

function blockedByMerge(): Refusal {
  return new Refusal(
    'invalid_argument',
    msg`A merge or a fork is in the way.`,
    msg`Choose commits that lie together on one line of history, with no merge among them.`,
  );
}

export async function parentOf(api: Api, id: string | undefined): Promise<string | undefined> {
  return id && (await api('history.describe', [id]))[0]?.parents[0];
}

/** Reads the branch from its tip down to `oldest`, oldest first. */
async function readRows(api: Api, oldest: string | undefined, wanted: readonly string[]) {
  const onto = (await parentOf(api, oldest)) ?? null;
  const rows = await api('plans.rebaseRows', { onto, autosquash: false });
  const editable = new Set(rows.flatMap(({ commit, merge }) => (merge ? [] : commit)));
  if (!wanted.every((id) => editable.has(id))) throw blockedByMerge();
  const rebase = (changed: readonly RebaseRow[]): Operation => ({
    kind: 'rebase',
    onto,
    autosquash: false,
    steps: stepsOf(changed),
  });
  return { rows, rebase };
}

/** Reads the rows down to whichever is older, the commits or their target. */
async function readRowsWith(api: Api, ids: readonly string[], target: string, isTargetOlder: boolean) {
  return readRows(api, isTargetOlder ? target : ids.at(-1), [...ids, target]);
}

export const drop: Edit = async (api, ids) => {
  const { rows, rebase } = await readRows(api, ids.at(-1), ids);
  return rebase(setAction(rows, new Set(ids), 'drop'));
};

/** Moves the commits one place towards the tip, or with -1 towards the root. */
export function shift(by: -1 | 1): Edit {
  return async (api, ids) => {
    const oldest = by > 0 ? ids.at(-1) : await parentOf(api, ids.at(-1));
    if (!oldest) return undefined;
    const { rows, rebase } = await readRows(api, oldest, ids);
    if (by > 0 && rows.at(-1)?.commit === ids[0]) return undefined;
    const moved = stepRows(rows, new Set(ids), by);
    if (!moved) throw blockedByMerge();
    return rebase(moved);
  };
}

/** Moves the commits beside the one that comes last in `ids`. */
export function placeBeside(place: 'above' | 'below', isTargetOlder: boolean): Edit {
  return async (api, all) => {
    const [ids, target = ''] = [all.slice(0, -1), all.at(-1)];
    const { rows, rebase } = await readRowsWith(api, ids, target, isTargetOlder);
    const at = rows.findIndex(({ commit }) => commit === target);
    if (rows.some(({ commit, segment }) => ids.includes(commit) && segment !== rows[at]?.segment))
      throw blockedByMerge();
    const moved = moveRows(rows, new Set(ids), at + Number(place === 'above'));
    return moved ? rebase(moved) : undefined;
  };
}

/**
 * Folds the commits into the one that comes last in `ids`, and one alone into its parent. Returns their messages
 * joined, and a function that makes the operation: with a message a squash, and with none a fix-up.
 */
export async function readFold(api: Api, all: readonly string[], isTargetOlder = true) {
  const target = all.length > 1 ? all.at(-1) : await parentOf(api, all[0]);
  if (!target)
    throw new Refusal(
      'invalid_argument',
      msg`The root commit has none below it.`,
      msg`Select the commit above it.`,
    );
  const ids = all.filter((id) => id !== target);
  const { rows, rebase } = await readRowsWith(api, ids, target, isTargetOlder);
  const at = rows.findIndex(({ commit }) => commit === target);
  if (rows.some(({ commit, segment }) => ids.includes(commit) && segment !== rows[at]?.segment))
    throw blockedByMerge();
  const gathered = moveRows(rows, new Set(ids), at + 1) ?? rows;
  const last = gathered.findLastIndex(({ commit }) => ids.includes(commit));
  const folded = (action: 'squash' | 'fixup') =>
    gathered.map((row) => (ids.includes(row.commit) ? { ...row, action } : row));
  return {
    message: messagesOf(folded('squash'))[last] ?? '',
    operationFor: (message?: string) =>
      rebase(
        folded('fixup').map((row, index) =>
          index === last && message ? { ...row, action: 'squash', message } : row,
        ),
      ),
  };
}
