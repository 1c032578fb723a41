import { type KeyboardEvent, useEffect } from 'react';
import { useTranslation } from 'react-i18next';
import type { FirstPage } from '../../core/schemas/history';
import { shortcutOf } from '../app/keys';
import { notify, notifyFailure } from '../app/notices';
import { createRepositoryStore, useRepository, useWindowState } from '../app/window-state';
import type { RowDrag } from '../ui/row-drag';
import { useFollowRewrites } from './follow-rewrites';
import { type HistoryRows, isOffBranch, rowsOf } from './rows';
import { commitEdits, moreCommitEdits, onCommitDrop, type PickedCommits } from './slots';

/** The commits that are selected in History, if they can be edited. */
export const useEditableCommits = createRepositoryStore<{ picked?: PickedCommits | undefined }>(() => ({}));

/** Lets the commits of History's list be edited by key, by menu and by dragging. */
export function useCommitEdits(rows: HistoryRows, page: FirstPage, selected: ReadonlySet<string>) {
  const { t } = useTranslation('history');
  const isMac = useWindowState().platform === 'mac';
  const { readOnly } = useRepository();
  const head = useFollowRewrites(page);

  function pickedOf(ids: Iterable<string>): PickedCommits | undefined {
    const list = [...ids];
    return head && !readOnly && list.length > 0 && !isOffBranch(rows, head, list)
      ? { ids: list, head }
      : undefined;
  }

  const selectedKey = [...selected].join();
  useEffect(() => {
    useEditableCommits.setState({ picked: pickedOf(selected) });
  }, [selectedKey, rows, head, readOnly]);

  function onKeyDown(event: KeyboardEvent) {
    if (!head || readOnly || selected.size === 0) return;
    const pressed = shortcutOf(event, isMac);
    const item = [commitEdits, moreCommitEdits]
      .flatMap((slot) => slot.itemsFor({ ids: [...selected], head }))
      .find((one) => typeof one === 'object' && one.keys?.includes(pressed));
    if (typeof item !== 'object' || !('run' in item)) return;
    event.preventDefault();
    if (event.repeat) return;
    if (!pickedOf(selected)) notify(t('offBranch'));
    else if (item.disabled) notify(t('onlyOne'));
    else Promise.try(item.run).catch(notifyFailure);
  }

  const idAt = (index: number) => rows.at(index)?.id ?? '';
  const drag: RowDrag = {
    commitsAt: (index) =>
      selected.has(idAt(index)) ? rowsOf(rows, selected).map(({ id }) => id) : [idAt(index)],
    placesAt: (index, ids) =>
      !ids.includes(idAt(index)) && pickedOf([...ids, idAt(index)]) ? ['above', 'onto', 'below'] : [],
    onDrop(index, place, ids, { clientX: x, clientY: y }) {
      const picked = pickedOf(ids);
      const isTargetOlder = index > rows.indexOf(ids.at(-1));
      if (picked)
        for (const listener of onCommitDrop.items())
          listener({ picked, target: idAt(index), isTargetOlder, place, x, y });
    },
  };

  function menuItemsFor(ids: Iterable<string>) {
    const picked = pickedOf(ids);
    return picked ? commitEdits.itemsFor(picked) : [];
  }

  return { onKeyDown, drag: readOnly ? undefined : drag, menuItemsFor };
}
