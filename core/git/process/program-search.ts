/** All that launchd gives a program started from the Dock, and so all that an MCP client passes on. */
const bareMacPath = '/usr/bin:/bin:/usr/sbin:/sbin';
const widenedMacPath = `/opt/homebrew/bin:/usr/local/bin:${bareMacPath}`;

export const skipCurrentFolder = { name: 'NoDefaultCurrentDirectoryInExePath', value: 'gitmanager' };

/** Sets where programs are looked for. Each host calls it before it starts any. */
export function configureProgramSearch(): void {
  // Windows looks in the working folder before the PATH, and would run a git.exe that a repository holds.
  if (process.platform === 'win32') process.env[skipCurrentFolder.name] ??= skipCurrentFolder.value;
  // Asking the login shell would hold up the first paint, and /usr/bin/git is often an older Git, or a stub.
  if (process.platform === 'darwin' && process.env.PATH === bareMacPath) process.env.PATH = widenedMacPath;
}

/**
 * Whether the PATH is our default for macOS and not the user's, in which case their login shell's should come
 * first.
 */
export function hasDefaultMacPath(): boolean {
  return process.env.PATH === widenedMacPath;
}
