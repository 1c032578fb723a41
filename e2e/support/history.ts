import type { Window } from './fixtures';

/** The rows of History that are drawn now. */
export function commitRows(window: Window) {
  return window.history.getByRole('listbox', { name: 'Commits' }).getByRole('option');
}

export function commitRow(window: Window, subject: string | RegExp) {
  return commitRows(window).filter({
    has: window.page.locator('.subject').getByText(subject, { exact: true }),
  });
}

/** Picks an item in a commit's context menu, through its submenus. */
export async function commitMenu(window: Window, subject: string, ...labels: (string | RegExp)[]) {
  await commitRow(window, subject).click({ button: 'right' });
  await window.menu(...labels);
}

export function subjectsIn(window: Window) {
  return commitRows(window).locator('.subject');
}
