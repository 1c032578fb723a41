import type { ReactNode } from 'react';
/** One thing that a user can pick in the palette or another `Picker`. */
export interface Choice {
  id: string;
  text: string;
  detail?: ReactNode;
  run(): unknown;
}

export interface ChoiceGroup {
  heading: string;
  choices: readonly Choice[];
}
