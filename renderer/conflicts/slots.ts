import type { ComponentType } from 'react';
import type { Passage, SideName, Stop } from '../../core/schemas/conflict';
import type { MarkedConflict } from '../../core/schemas/conflict-markers';
import { createComponentSlot, createSlot } from '../app/create-slot';
/** In the header of a conflicted file. */
export const conflictButtons = createComponentSlot<{ stop: Stop; path: string }>();

/** One conflict and its file, as they were when a resolution was asked for. */
export interface AskedConflict {
  path: string;
  lines: readonly string[];
  conflict: MarkedConflict;
  markerSize: number;
  /** The whole file that both sides began from. */
  base: string;
  /** The conflict's lines in that file, if they were found. */
  inBase: Passage | undefined;
  /** Each side's name, with its commit's subject. */
  sides: Record<SideName, string>;
}

export interface ProposalProps {
  asked: AskedConflict;
  /** As they are now. The user may go on editing while the proposal is made. */
  lines: readonly string[];
  conflicts: readonly MarkedConflict[];
  onAccept(conflict: MarkedConflict, lines: readonly string[]): void;
  onClose(): void;
}

/** Ways to propose lines for the current conflict: a button that asks, and the panel that then shows the proposal. */
export const conflictResolvers = createSlot<{
  Button: ComponentType<{ onClick(): void }>;
  Proposal: ComponentType<ProposalProps>;
}>();
