import { createComponentSlot, createMenuSlot } from '../app/create-slot';
/** At the top of the Changes pane's menu. */
export const changesMenuStart = createMenuSlot<{ hasChanges: boolean }>();

export interface SummaryButtonProps {
  /** Whether something is staged, and the message can be edited. */
  enabled: boolean;
  /** Puts a message in the box, or offers it beside what the user has typed. */
  onSuggested(message: string): void;
}

/** Inside the field for the commit's summary. */
export const summaryButtons = createComponentSlot<SummaryButtonProps>();

/** At the top of the menu for conflicted files. The paths may name folders. */
export const conflictedFilesMenu = createMenuSlot<{ paths: string[] }>();
