import type { Locator } from '@playwright/test';
import { expect, type Window } from './fixtures';

/** The first plan's card in a pane or dialog. */
export function cardIn(place: Locator) {
  return place.getByRole('article', { name: /^Plan: / }).first();
}

function approveButtonIn(place: Locator) {
  return cardIn(place).getByRole('button', { name: /^Approve/ });
}

/** Approves the card in a pane, or else in the dialog. It fails unless the plan is then done, with no failure. */
export async function approve(window: Window, pane?: Locator) {
  await approveButtonIn(pane ?? window.page.getByRole('dialog')).click();
  // Activity closes once its plan is done. A card in the assistant stays.
  const stays = pane && (await pane.getAttribute('aria-label')) === 'Assistant';
  if (!stays) return expect(window.notice(/^Done: /)).toBeVisible();
  await expect(cardIn(pane).getByRole('status')).toHaveText('done');
  await expect(cardIn(pane).getByRole('alert')).toHaveCount(0);
}

/** Approves the card in the dialog. It fails unless the plan then pauses, as at a conflict. */
export async function approveUntilPause({ page, detail }: Window) {
  await approveButtonIn(page.getByRole('dialog')).click();
  await expect(cardIn(detail).getByRole('status')).toHaveText('paused');
}

/** Presses the status bar's Undo once it names this operation, and waits until that is undone. */
export async function undo(window: Window, summary: string | RegExp = '') {
  const button = window.page.getByRole('contentinfo').getByRole('button', { name: /^Undo: / });
  await button.filter({ hasText: summary }).click();
  await expect(window.notice(/^Undone: /)).toBeVisible();
}
