import { login } from '../../testing/http-remote';
import { expect, type Window } from './fixtures';

export async function signIn({ page }: Window, { password = login.password, remember = false } = {}) {
  const dialog = page.getByRole('dialog', { name: 'Sign in' });
  await dialog.getByLabel('User name').fill(login.username);
  await dialog.getByLabel('Password or access token').fill(password);
  await dialog.getByLabel('Remember until').setChecked(remember);
  await dialog.getByRole('button', { name: 'Sign in' }).click();
  await expect(dialog).toBeHidden();
}

export function statusBar({ page }: Window) {
  return page.getByRole('contentinfo');
}

/** Opens a section beside History, and the menu of one of its rows. */
export async function openRowMenu({ branches }: Window, section: string, row: string) {
  const head = branches.getByRole('button', { name: new RegExp(`^${section}`) });
  if ((await head.getAttribute('aria-expanded')) === 'false') await head.click();
  await branches
    .getByRole('listbox', { name: section })
    .getByRole('option', { name: row })
    .click({ button: 'right' });
}
