import { hashKey } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Topic } from '../../core/schemas/scene';
import { createTabStore } from '../app/window-state';
import { VirtualList } from '../ui/VirtualList';
import { type GraphPage, showPage } from './pages';
import { topicMenu } from './topic-menu';

export interface Pickable {
  label: string;
  topic: Topic;
}

/** By page, the row that was picked, so that Back and a refresh both come to it again. */
const usePicks = createTabStore<Record<string, string>>(() => ({}));

/** `nameOf` leaves line numbers out, since an edit shifts them. Rows of one name are told apart by their order. */
export function usePick<Row>(page: GraphPage, rows: readonly Row[], nameOf: (row: Row) => string) {
  const pageKey = hashKey([page]);
  const seen = new Map<string, number>();
  const keys = rows.map(nameOf).map((name) => {
    seen.set(name, (seen.get(name) ?? 0) + 1);
    return `${name}\n${seen.get(name)}`;
  });
  const active = Math.max(0, keys.indexOf(usePicks((picks) => picks[pageKey]) ?? ''));
  return {
    rows,
    active,
    activeKey: keys[active],
    picked: rows[active],
    onPick: (index: number) => usePicks.setState({ [pageKey]: keys[index] ?? '' }),
  };
}

interface PickListProps<Row> extends ReturnType<typeof usePick<Row>> {
  label: string;
  children(row: Row): ReactNode;
}

/** Picking a row shows its lines. Enter or a double click goes to it. */
export function PickList<Row extends Pickable>({
  rows,
  picked: _picked,
  children,
  ...list
}: PickListProps<Row>) {
  return (
    <VirtualList
      {...list}
      className="selectable"
      count={rows.length}
      onActivate={(index) => rows[index] && showPage(rows[index].topic)}
      menuFor={(index) => (rows[index] ? topicMenu(rows[index].topic, rows[index].label) : [])}
    >
      {(index) => rows[index] && children(rows[index])}
    </VirtualList>
  );
}
