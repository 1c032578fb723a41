import type { ListPane } from '../app/slots';

type Sized = Pick<ListPane, 'id' | 'width' | 'minWidth' | 'growth'>;

/** Widths in pixels, by the pane's id. A pane with 0 is folded away. */
export type Widths = Readonly<Record<string, number>>;

/** What the user has dragged the lists to, with the assistant closed and with it open. */
export interface ChosenWidths {
  alone: Widths;
  withAssistant: Widths;
}

const designedWindowWidth = 1280;
/** The room that the code gets by default, and the least that the user can leave it. */
const codeWidths = { usual: 620, least: 280 };

const sum = (widths: readonly number[]) => widths.reduce((total, width) => total + width, 0);

/** Narrows the last list until all fit the room. If that is not enough, folds the others, from the first. */
function squeeze(panes: readonly Sized[], wanted: readonly number[], room: number): number[] {
  const last = wanted.at(-1) ?? 0;
  const least = Math.min(last, panes.at(-1)?.minWidth ?? 0);
  const others = wanted.slice(0, -1);
  for (const index of others.keys()) if (sum(others) + least > room) others[index] = 0;
  return [...others, Math.max(least, Math.min(last, room - sum(others)))];
}

/**
 * The width of each of a workspace's lists. The assistant's width, which is 0 while it is closed, comes out of
 * the lists for as long as they have any to give.
 */
export function fitPanes(
  panes: readonly Sized[],
  windowWidth: number,
  assistantWidth: number,
  chosen: ChosenWidths,
): number[] {
  const extra = Math.max(0, windowWidth - designedWindowWidth);
  const usual = panes.map(({ width, growth = 0 }) => Math.round(width + extra * growth));
  const prefer = (widths: Widths, otherwise: readonly number[], room: number) =>
    squeeze(
      panes,
      panes.map(({ id, minWidth }, index) => {
        const width = widths[id] ?? otherwise[index] ?? 0;
        return width && Math.max(width, minWidth);
      }),
      room - codeWidths.least,
    );
  const alone = prefer(chosen.alone, squeeze(panes, usual, windowWidth - codeWidths.usual), windowWidth);
  if (assistantWidth === 0) return alone;
  const narrowed = squeeze(panes, alone, sum(alone) - assistantWidth);
  return prefer(chosen.withAssistant, narrowed, windowWidth - assistantWidth);
}
