import type { ReactNode } from 'react';
import type { Risk } from '../../core/schemas/graph';
import { createComponentSlot, createHookSlot } from '../app/create-slot';
import type { ViewOf } from '../app/navigation';
import type { DiffEntry } from '../diff/entry';

export interface ReviewSlotProps {
  view: ViewOf<'review'>;
  /** The files that are shown, in reading order. */
  entries: readonly DiffEntry[];
}

/** In the head of the left pane, under the review's name. */
export const reviewHead = createComponentSlot<ReviewSlotProps>();
/** Above the diff and its toolbar. */
export const reviewBanners = createComponentSlot<ReviewSlotProps>();
/** At the far end of the toolbar above the diff. */
export const reviewButtons = createComponentSlot<ReviewSlotProps>();
/** Beside each risk. */
export const riskButtons = createComponentSlot<{ view: ViewOf<'review'>; risk: Risk }>();

interface ReviewTab {
  id: string;
  title: string;
  count: number | undefined;
  render(): ReactNode;
}

/** The left pane's tabs after Files and Commits. */
export const reviewTabs = createHookSlot<ReviewSlotProps, ReviewTab>();
