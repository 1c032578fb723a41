import type { ComponentType } from 'react';
import type { ChoiceGroup } from './choice';
import { createComponentSlot, createHookSlot } from './create-slot';
import type { View, ViewOf } from './navigation';
// The slots that the window draws. A feature that has slots of its own declares them in its `slots.ts`.

/** Components that call `useCommand`, and draw at most a dialog. They are mounted with or without a repository. */
export const windowCommands = createComponentSlot();
/** The same, mounted only while a repository is open. */
export const repositoryCommands = createComponentSlot();
/** Groups that the palette lists below its commands, for what has been typed. */
export const paletteGroups = createHookSlot<string, ChoiceGroup>();

/** Beside Open, while no repository is open. */
export const welcomeButtons = createComponentSlot();
export const toolbarStart = createComponentSlot();
export const toolbarEnd = createComponentSlot();
/** Between the toolbar and the panes. */
export const banners = createComponentSlot();
export const statusBar = createComponentSlot();

export const changesPane = createComponentSlot();
export const historyPane = createComponentSlot();
/** The pane at the far end. It is there only while it holds something. */
export const sidebar = createComponentSlot();

interface ViewOptions {
  /** The panes that are collapsed while the view is shown, to give it their room. */
  collapses?: readonly ('changes' | 'history')[];
}

const views = new Map<View['kind'], ViewOptions & { Component: ComponentType<{ view: View }> }>();

/** Has the detail pane draw a kind of `View` with this component, which may be a `lazy` one. */
export function addView<Kind extends View['kind']>(
  kind: Kind,
  Component: ComponentType<{ view: ViewOf<NoInfer<Kind>> }>,
  options: ViewOptions = {},
): void {
  if (views.has(kind)) throw new Error(`The view "${kind}" is registered twice.`);
  views.set(kind, { ...options, Component: Component as ComponentType<{ view: View }> });
}

export function registeredView(kind: View['kind']) {
  const found = views.get(kind);
  if (!found) throw new Error(`No feature has registered the view "${kind}".`);
  return found;
}
