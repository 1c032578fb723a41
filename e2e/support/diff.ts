import { expectAccessible } from './accessibility';
import { expect, type Window } from './fixtures';

/** One file of the Diff pane. */
export function fileIn({ detail }: Window, path: string) {
  const card = detail.getByRole('article', { name: path, exact: true });
  return {
    card,
    line: (text: string) => card.locator('.view-line').filter({ hasText: text }),
    lineNumber: (text: RegExp) => card.locator('.line-numbers').filter({ hasText: text }),
    button: (name: string) => card.getByRole('button', { name, exact: true }),
  };
}

/** Runs axe on the Diff pane as it is now, in both themes. */
export async function expectAccessibleDiff(window: Window) {
  const { page, detail } = window;
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    const theme = colorScheme === 'dark' ? 'vs-dark' : 'vs';
    await expect(detail.locator('.monaco-editor').first()).toContainClass(theme);
    await expectAccessible(window, '.diff');
  }
}
