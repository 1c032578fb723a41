import type { ComponentType } from 'react';
import type { WindowState } from '../../core/api/window';
import type { MenuItem } from './menu-item';
import { currentWindowState, useWindowState } from './window-state';
/** Where an item comes in its slot, and when it is there. */
export interface Placement {
  /** Lower comes first, and the default is 100. Items of equal order come as they were added. */
  order?: number;
  /** The item is left out while this is false. */
  when?(state: WindowState): boolean;
}

/**
 * A slot is a list that one part of the window shows and that features add to, so that the part need not import
 * them. Features add their items once, from their `register.ts`, before anything is drawn.
 */
export function createSlot<Item>() {
  const added: { key: number; item: Item; order: number; when?: Placement['when'] }[] = [];
  const presentIn = (state: WindowState) => added.filter(({ when }) => when?.(state) ?? true);
  return {
    add(item: Item, { order = 100, when }: Placement = {}): void {
      added.push({ key: added.length, item, order, when });
      added.sort((one, other) => one.order - other.order);
    },
    /** For an event handler. */
    items: () => presentIn(currentWindowState()).map(({ item }) => item),
    /** For a component. An item keeps its key while others come and go. */
    useEntries: (): { key: number; item: Item }[] => presentIn(useWindowState()),
  };
}

/** A slot of components. `<slot.Outlet />` draws each of them with its own props. */
export function createComponentSlot<Props extends object = object>() {
  const slot = createSlot<ComponentType<Props>>();
  function Outlet(props: Props) {
    return slot.useEntries().map(({ key, item: Component }) => <Component key={key} {...props} />);
  }
  return { ...slot, Outlet };
}

/** A place in a menu. Each addition is a function from what was clicked to the items for it. */
export function createMenuSlot<Subject>() {
  const { add, items } = createSlot<(subject: Subject) => MenuItem[]>();
  return { add, itemsFor: (subject: Subject) => items().flatMap((itemsOf) => itemsOf(subject)) };
}

/** A slot of React hooks that each give a list. It has no `when`, since every render must call the same hooks. */
export function createHookSlot<Input, Result>() {
  const hooks: ((input: Input) => readonly Result[])[] = [];
  return {
    add: (hook: (typeof hooks)[number]) => void hooks.push(hook),
    useResults: (input: Input) => hooks.flatMap((hook) => hook(input)),
  };
}

/** For everything that goes when the user turns the assistant off. */
export const whenAssistantIsOn = {
  when: ({ settings }) => settings['assistant.enabled'],
} satisfies Placement;
