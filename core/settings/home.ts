import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathKey } from '../git/locate';
import type { Repository } from '../git/repository';

/** The user's settings folder. */
export function homeFolder(): string {
  const { GITMANAGER_HOME, APPDATA, XDG_CONFIG_HOME } = process.env;
  if (GITMANAGER_HOME) return resolve(GITMANAGER_HOME);
  if (process.platform === 'win32')
    return join(APPDATA || join(homedir(), 'AppData', 'Roaming'), 'GitManager');
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support', 'GitManager');
  return join(XDG_CONFIG_HOME || join(homedir(), '.config'), 'gitmanager');
}

/** Where the user's choices for one repository are kept. Its worktrees share them. */
export function repositoryFolder(repository: Repository): string {
  return join(homeFolder(), 'repositories', pathKey(repository.commonDir));
}
