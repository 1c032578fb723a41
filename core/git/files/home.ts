import { homedir } from 'node:os';
import { join } from 'node:path';

/** Expands a leading `~`, as Git does for a path in its configuration. */
export function expandHome(path: string): string {
  return path.replace(/^~(?=$|[/\\])/, () => homedir());
}

/** The folder of the user's `config` and `ignore` files under the XDG convention. */
export function userGitFolder(): string {
  return join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git');
}
