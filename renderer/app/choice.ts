import type { ReactNode } from 'react';
/** One thing that a user can pick in the palette or another `Picker`. */
export interface Choice {
  id: string;
  text: string;
  detail?: ReactNode;
  /** Its whole name was typed, so the palette lists it before what only contains the words. */
  isExact?: boolean;
  run(): unknown;
}

export interface ChoiceGroup {
  heading: string;
  choices: readonly Choice[];
  /** The palette lists it after the groups that are more often wanted. */
  isMinor?: boolean;
  /** The choices already match the search, and are in order. */
  isMatched?: boolean;
  /** Says that they are still being read, or why they could not be. */
  note?: string | undefined;
  /** Those for the last key are expected at any moment. */
  isBusy?: boolean;
}

/** What has been typed into the palette. */
export interface PaletteSearch {
  text: string;
  /** The one kind of choice that a first character asks for, such as `@` for symbols. */
  only: 'commands' | 'files' | 'symbols' | 'commits' | undefined;
  /** The most choices that a group shows. */
  limit: number;
}
