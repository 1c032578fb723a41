import { expect, test } from 'vitest';
import { commandsFor } from './external-apps';

test("the user's command is split at spaces outside quotes, and nothing in it is expanded", () => {
  expect(commandsFor('editor', '"C:\\Program Files\\ed.exe" --wait $(x)', 'win32', {})).toEqual([
    ['C:\\Program Files\\ed.exe', '--wait', '$(x)'],
  ]);
});

test('on Windows only full paths are tried, so a program inside the repository is never found', () => {
  const environment = { LOCALAPPDATA: 'C:\\Local', PROGRAMFILES: 'C:\\Programs', SystemRoot: 'C:\\Windows' };
  for (const app of ['editor', 'terminal']) {
    const drives = commandsFor(app, '', 'win32', environment).map(([program]) => program.slice(0, 3));
    expect(new Set(drives)).toEqual(new Set(['C:\\']));
  }
});
