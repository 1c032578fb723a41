import { t } from 'i18next';
import type { LineSelection } from '../../../core/schemas/git';
import { copyText } from '../../app/desktop';
import type { MenuItem } from '../../app/menu-item';
import { blame, canBlame, type DiffEntry } from '../entry';
import type { DiffLine } from './layout';
import { type LineAction, sizeOf } from './staging';

interface Target {
  selection: LineSelection;
  /** The line that the cursor is on. */
  line: DiffLine | undefined;
  text: string;
}

export function lineMenu(
  entry: DiffEntry,
  actions: readonly LineAction[],
  { selection, line, text }: Target,
): MenuItem[] {
  const count = sizeOf(selection);
  const moves = actions.map(
    ({ kind, run }) => count > 0 && { label: t(`diff:${kind}.lines`, { count }), run: () => run(selection) },
  );
  return [
    ...moves.toReversed(),
    'separator',
    { label: t('diff:copy'), disabled: text === '', run: () => copyText(text) },
    canBlame(entry) && { label: t('diff:blameLine'), run: () => blame(entry, line) },
  ];
}
