import { createHookSlot } from './create-slot';

/** A change to a draft, which is in no file yet and so not in the journal. Undo and Redo take these in turn too. */
export interface DraftStep {
  kind: 'undo' | 'redo';
  summary: string;
  /** When it was made, or for a redo when it was undone, as `Date.now()` gives it. */
  at: number;
  run(): void;
}

/** Each hook gives the step that it would undo next, and the one that it would redo. */
export const draftSteps = createHookSlot<void, DraftStep>();
