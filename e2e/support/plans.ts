import type { Locator } from '@playwright/test';
import { expect, type Window } from './fixtures';

/** The first plan's card in a pane or dialog. */
export function cardIn(place: Locator) {
  return place.getByRole('article', { name: /^Plan: / }).first();
}

/** Approves a card, by default the one in the dialog, and waits until its plan is done or paused. */
export async function approve({ page }: Window, place: Locator = page.getByRole('dialog')) {
  await cardIn(place)
    .getByRole('button', { name: /^Approve/ })
    .click();
  const unfinished = page.getByText(/^(?:waiting for you|running)$/);
  await expect(cardIn(place).filter({ has: unfinished })).toHaveCount(0, { timeout: 20_000 });
}

/** Presses the toolbar's Undo once it names this operation, and waits until that is undone. */
export async function undo({ page, notices }: Window, summary: string | RegExp = '') {
  const button = page.getByRole('banner').getByRole('button', { name: /^Undo: / });
  await button.filter({ hasText: summary }).click();
  await expect(notices).toContainText('Undone: ', { timeout: 20_000 });
}
