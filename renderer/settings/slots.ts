import type { ComponentType } from 'react';
import { createSlot } from '../app/create-slot';

interface SettingsPage {
  id: string;
  /** A function, so that the title follows the language. */
  title(): string;
  Component: ComponentType;
}

export const settingsPages = createSlot<SettingsPage>();
