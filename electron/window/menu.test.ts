import type { MenuItemConstructorOptions } from 'electron';
import { expect, test, vi } from 'vitest';
import { pretendPlatform } from '../../testing/platform';

vi.mock('electron', () => ({ Menu: { buildFromTemplate: (template: unknown) => template } }));

test("on macOS a key that the page left to a text field runs no command, and ⌘Z stays the field's", async () => {
  pretendPlatform('darwin');
  const { buildMenu } = await import('./menu');
  const items = [
    { id: 'undo', title: 'Undo', menu: 'edit', shortcut: 'Mod+Z', enabled: true },
    { id: 'back', title: 'Back', menu: 'edit', shortcut: 'Alt+Left', enabled: true },
  ] as const;
  const ran: string[] = [];
  const menus = buildMenu({ labels: {}, items: [...items] }, (id) =>
    ran.push(id),
  ) as unknown as MenuItemConstructorOptions[];
  const [undo, back] = menus.filter(({ label }) => label === 'edit')[0]
    .submenu as MenuItemConstructorOptions[];
  expect([undo.accelerator, back.accelerator]).toEqual([undefined, 'Alt+Left']);
  for (const triggeredByAccelerator of [true, false]) back.click?.({}, undefined, { triggeredByAccelerator });
  expect(ran).toEqual(['back']);
});
