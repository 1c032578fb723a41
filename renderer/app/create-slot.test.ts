import { expect, test, vi } from 'vitest';
import { createMenuSlot, createSlot, whenAssistantIsOn } from './create-slot';

const settings = vi.hoisted(() => ({ 'assistant.enabled': true }));
vi.mock('./window-state', () => ({ currentWindowState: () => ({ settings }) }));

test('items come by their order, and then as they were added', () => {
  const slot = createSlot<string>();
  slot.add('last', { order: 200 });
  slot.add('second');
  slot.add('third');
  slot.add('first', { order: 10 });
  expect(slot.items()).toEqual(['first', 'second', 'third', 'last']);
});

test("a menu loses the assistant's items when it is turned off", () => {
  const menu = createMenuSlot<string>();
  const run = () => {};
  menu.add((name) => [{ label: `Explain ${name}`, run }], whenAssistantIsOn);
  menu.add((name) => [{ label: `Copy ${name}`, run }]);
  expect(menu.itemsFor('main')).toMatchObject([{ label: 'Explain main' }, { label: 'Copy main' }]);
  settings['assistant.enabled'] = false;
  expect(menu.itemsFor('main')).toMatchObject([{ label: 'Copy main' }]);
});
