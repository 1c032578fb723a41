import type { Window } from './fixtures';

/** The parts of the Changes pane. */
export function changesIn({ changes }: Window) {
  const group = (name: 'Conflicts' | 'Staged' | 'Unstaged') =>
    changes.getByRole('listbox', { name, exact: true }).getByRole('option');
  return {
    conflicts: group('Conflicts'),
    staged: group('Staged'),
    unstaged: group('Unstaged'),
    filter: changes.getByRole('searchbox', { name: 'Filter changes' }),
    summary: changes.getByRole('textbox', { name: 'Summary' }),
    description: changes.getByRole('textbox', { name: 'Description' }),
    button: (name: string | RegExp) => changes.getByRole('button', { name, exact: true }),
  };
}
