type AppCommand = readonly [program: string, ...args: string[]];

const editors: AppCommand[] = [['code'], ['cursor'], ['codium'], ['zed'], ['subl']];

const candidates: Record<'editor' | 'terminal', Record<string, AppCommand[]>> = {
  editor: {
    linux: [...editors, ['gnome-text-editor'], ['gedit'], ['kate'], ['mousepad']],
    darwin: [...editors, ['open', '-t']],
    // On Windows, `code` and `cursor` are batch files, which only a shell can start, so their programs are named.
    win32: [
      ['%LOCALAPPDATA%\\Programs\\Microsoft VS Code\\Code.exe'],
      ['%ProgramFiles%\\Microsoft VS Code\\Code.exe'],
      ['%LOCALAPPDATA%\\Programs\\cursor\\Cursor.exe'],
      ['%SystemRoot%\\notepad.exe'],
    ],
  },
  terminal: {
    linux: [
      ['x-terminal-emulator'],
      ['gnome-terminal'],
      ['konsole'],
      ['xfce4-terminal'],
      ['kitty'],
      ['xterm'],
    ],
    darwin: [['open', '-a', 'Terminal', '.']],
    win32: [
      ['%LOCALAPPDATA%\\Microsoft\\WindowsApps\\wt.exe', '-d', '.'],
      ['%SystemRoot%\\System32\\conhost.exe', '%SystemRoot%\\System32\\cmd.exe'],
    ],
  },
};

/** Splits a command from Settings at spaces outside quotes. No shell ever reads it. */
function splitCommand(command: string): string[] {
  return [...command.matchAll(/"([^"]*)"|'([^']*)'|(\S+)/g)].map(
    ([, double, single, bare]) => double ?? single ?? bare ?? '',
  );
}

/** The commands to try in turn: the user's own if they set one, or else the platform's usual ones. */
export function commandsFor(
  app: 'editor' | 'terminal',
  configured: string,
  platform: string,
  environment: NodeJS.ProcessEnv,
): string[][] {
  if (configured.trim()) return [splitCommand(configured)];
  // Git Bash passes these names on in capitals.
  const expand = (word: string) =>
    word.replace(
      /%(\w+)%/g,
      (whole, name: string) => environment[name] ?? environment[name.toUpperCase()] ?? whole,
    );
  return (candidates[app][platform] ?? []).map((command) => command.map(expand));
}
