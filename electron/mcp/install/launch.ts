import { existsSync, realpathSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { loginPath } from '../../../core/git/login-path';
import { homeFolder } from '../../../core/settings/home';
import { appFolder } from '../../desktop/app-folder';

/** How a client starts the command line. It gives no shell, and little of the user's environment. */
export interface Launch {
  command: string;
  args: string[];
  env: Record<string, string>;
}

/** As the PATH names it: the link that Homebrew or Volta keeps there outlives an update of Node. */
async function findNode(): Promise<string | undefined> {
  const name = process.platform === 'win32' ? 'node.exe' : 'node';
  const folders = (await loginPath()).split(delimiter).filter(isAbsolute);
  const node = folders.map((folder) => join(folder, name)).find(existsSync);
  // fnm's link lasts only as long as one shell.
  return node?.includes('fnm_multishells') ? realpathSync(node) : node;
}

export async function findLaunch(): Promise<Launch> {
  const { GITMANAGER_HOME, XDG_CONFIG_HOME } = process.env;
  // A server that read other settings would not obey the sharing switch.
  const env: Launch['env'] = GITMANAGER_HOME || XDG_CONFIG_HOME ? { GITMANAGER_HOME: homeFolder() } : {};
  const args = [join(appFolder, 'scripts', 'gitmanager.mjs')];
  const node = await findNode();
  return node
    ? { command: node, args, env }
    : { command: process.execPath, args, env: { ...env, ELECTRON_RUN_AS_NODE: '1' } };
}
