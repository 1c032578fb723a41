import { useSyncExternalStore } from 'react';
import { z } from 'zod';
import { createPreference, readStored } from '../app/preferences';
import type { ChosenWidths, Widths } from './fit-panes';

const widthsSchema = z.record(z.string(), z.number().nonnegative());

/** The assistant's own width is among those `withAssistant`. */
export const assistantPane = { id: 'assistant', width: 300, minWidth: 260 };

/** Version 0.1 saved percentages of the window. Its Changes pane was where the branches are now. */
function releasedWidths(panes: string): Widths {
  const shares = readStored(`react-resizable-panels:v1:panes:${panes}`, widthsSchema) ?? {};
  const { changes: branches, history, assistant } = shares;
  return Object.fromEntries(
    Object.entries({ branches, history, assistant }).flatMap(([id, share]) =>
      share === undefined ? [] : [[id, Math.round((share * innerWidth) / 100)]],
    ),
  );
}

export const paneWidths = createPreference<ChosenWidths>(
  'paneWidths',
  z.object({ alone: widthsSchema, withAssistant: widthsSchema }),
  {
    alone: releasedWidths('changes:history:detail'),
    withAssistant: releasedWidths('changes:history:detail:assistant'),
  },
);

export function chooseWidths(layout: keyof ChosenWidths, widths: Widths): void {
  const chosen = paneWidths.get();
  paneWidths.set({ ...chosen, [layout]: { ...chosen[layout], ...widths } });
}

export function resetPaneWidths(): void {
  paneWidths.set({ alone: {}, withAssistant: {} });
}

function subscribeToResize(listener: () => void) {
  addEventListener('resize', listener);
  return () => removeEventListener('resize', listener);
}

export function useWindowWidth(): number {
  return useSyncExternalStore(subscribeToResize, () => innerWidth);
}
