import { t } from 'i18next';
import { shortId } from '../../core/schemas/git';
import type { MenuItem } from '../app/menu-item';
import { show } from '../app/navigation';
import { notifyFailure } from '../app/notices';
import { queryClientOf } from '../app/queries';
import { currentApi } from '../app/window-state';
import { outlineQuery } from '../diff/queries';
import type { CommitDrop, PickedCommits } from '../history/slots';
import { pickBranch } from '../refs/BranchPicker';
import { openMenuAt } from '../ui/Menu';
import { afterEdits, queueEdit } from './edit-queue';
import { askForMessage } from './MessageDialog';
import { drop, parentOf, placeBeside, readFold, shift } from './step-edits';

function reword(picked: PickedCommits): void {
  const api = currentApi();
  const client = queryClientOf(api);
  const [id = ''] = picked.ids;
  const read = async () =>
    (
      await client.fetchQuery(outlineQuery(api, client, { kind: 'commit', id, parent: 0 }, false))
    ).commit?.message.trimEnd() ?? '';
  askForMessage({
    title: t('rewrite:rewordTitle', { id: shortId(id) }),
    submitLabel: t('rewrite:rewordSubmit'),
    name: `reword ${id}`,
    read,
    onSubmit: async (message) =>
      message.trimEnd() === (await read()) ||
      queueEdit(picked, (_, [commit = '']) => ({ kind: 'amend', commit, message })),
  });
}

function squash(picked: PickedCommits, isTargetOlder?: boolean): void {
  askForMessage({
    title: t('rewrite:squashTitle', { count: Math.max(2, picked.ids.length) }),
    submitLabel: t('rewrite:squashSubmit'),
    name: `squash ${picked.ids.join()}`,
    read: async () =>
      (await afterEdits(picked, (api, ids) => readFold(api, ids, isTargetOlder)))?.message ?? '',
    onSubmit: (message) =>
      queueEdit(picked, async (api, ids) => (await readFold(api, ids, isTargetOlder)).operationFor(message)),
  });
}

function fixUp(picked: PickedCommits, isTargetOlder?: boolean) {
  return queueEdit(picked, async (api, ids) => (await readFold(api, ids, isTargetOlder)).operationFor());
}

function moveToBranch(picked: PickedCommits): void {
  const move = (to: string) => queueEdit(picked, (_, ids) => ({ kind: 'move', commits: [...ids], to }));
  pickBranch({
    title: t('rewrite:moveTitle', { count: picked.ids.length }),
    localOnly: true,
    needsName: true,
    onPick: ({ fullName }) => move(fullName),
    onCreate: move,
  });
}

/** The edits that are in a commit's own menu. */
export function editItems(picked: PickedCommits): MenuItem[] {
  const count = picked.ids.length;
  const disabled = count > 1;
  return [
    { label: t('rewrite:reword'), keys: ['R', 'F2'], disabled, run: () => reword(picked) },
    {
      label: disabled ? t('rewrite:squashSeveral', { count }) : t('rewrite:squash'),
      keys: ['S'],
      run: () => squash(picked),
    },
    { label: t(disabled ? 'rewrite:fixUpSeveral' : 'rewrite:fixUp'), keys: ['F'], run: () => fixUp(picked) },
    {
      label: t('rewrite:amend'),
      keys: ['A'],
      disabled,
      run: () => queueEdit(picked, (_, [commit = '']) => ({ kind: 'amend', commit, staged: true })),
    },
    {
      label: t('rewrite:split.command'),
      keys: ['X'],
      disabled,
      run: () => afterEdits(picked, (_, [id = '']) => show({ kind: 'split', id })),
    },
    { label: t('rewrite:moveToBranch'), keys: ['M'], run: () => moveToBranch(picked) },
    { label: t('rewrite:drop', { count }), keys: ['D'], danger: true, run: () => queueEdit(picked, drop) },
  ];
}

/** The edits that a commit's menu has no room for. */
export function orderItems(picked: PickedCommits): MenuItem[] {
  return [
    { label: t('plans:rebase.moveUp'), keys: ['Mod+Up'], run: () => queueEdit(picked, shift(1)) },
    { label: t('plans:rebase.moveDown'), keys: ['Mod+Down'], run: () => queueEdit(picked, shift(-1)) },
    {
      label: t('history:menu.interactiveRebase'),
      keys: ['I'],
      run: () =>
        afterEdits(picked, async (api, ids) =>
          show({ kind: 'rebase', onto: (await parentOf(api, ids.at(-1))) ?? null }),
        ),
    },
  ];
}

/** Commits that are dropped beside another go there. Dropped on it, they are folded in as the user then chooses. */
export function dropCommits({ picked, target, isTargetOlder, place, x, y }: CommitDrop): void {
  const all = { ...picked, ids: [...picked.ids, target] };
  if (place !== 'onto') {
    queueEdit(all, placeBeside(place, isTargetOlder)).catch(notifyFailure);
    return;
  }
  openMenuAt(x, y, [
    { label: t('rewrite:fixUpInto'), run: () => fixUp(all, isTargetOlder) },
    { label: t('rewrite:squashInto'), run: () => squash(all, isTargetOlder) },
  ]);
}
