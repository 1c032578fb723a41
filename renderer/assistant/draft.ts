import type { Subject } from '../../core/assistant/subject';
import type { View } from '../app/navigation';
import { outliveCrash } from '../app/recovery';
import { sidebarOpen } from '../app/sidebar';
import { createVisitStore } from '../app/window-state';

interface Draft {
  typed: string;
  /** The lines that are selected in the detail pane. They take the place of its whole view. */
  lines: Subject | null;
  /** A view that the person does not want to ask about. */
  leftOut?: View | undefined;
  wantsFocus: boolean;
}

/** The question being written, which outlives a collapse of the sidebar. */
export const useDraft = createVisitStore<Draft>(() => ({ typed: '', lines: null, wantsFocus: false }));
outliveCrash('question', useDraft, ({ typed }) => ({ typed }));

export function revealComposer(): void {
  sidebarOpen.set(true);
  useDraft.setState({ wantsFocus: true });
}

export function selectLines(lines: Subject | null): void {
  if (lines || useDraft.getState().lines) useDraft.setState({ lines });
}
