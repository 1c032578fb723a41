import { existsSync, realpathSync } from 'node:fs';
import { delimiter, isAbsolute, join, posix, win32 } from 'node:path';
import { readLoginPath } from '../../../core/git/process/login-path';
import { homeFolder } from '../../../core/settings/home';
import { appFolder, isPackaged, launcher } from '../../desktop/app-folder';

/** How a client starts the command line. It gives no shell, and little of the user's environment. */
export interface Launch {
  command: string;
  args: string[];
  env: Record<string, string>;
  /** It runs from a disk image, or from the random folder where macOS puts an app that was not moved. */
  isTemporary?: boolean;
}

const asNode = { ELECTRON_RUN_AS_NODE: '1' };

/** As the PATH names it: the link that Homebrew or Volta keeps there outlives an update of Node. */
async function findNode(): Promise<string | undefined> {
  const name = process.platform === 'win32' ? 'node.exe' : 'node';
  const folders = (await readLoginPath()).split(delimiter).filter(isAbsolute);
  const node = folders.map((folder) => join(folder, name)).find(existsSync);
  // fnm's link lasts only as long as one shell.
  return node?.includes('fnm_multishells') ? realpathSync(node) : node;
}

async function launchThroughNode(): Promise<Launch> {
  const node = await findNode();
  const { XDG_CACHE_HOME } = process.env;
  // The launcher keeps Electron there.
  const env: Launch['env'] = XDG_CACHE_HOME ? { XDG_CACHE_HOME } : {};
  return { command: node ?? process.execPath, args: [launcher], env: node ? env : { ...env, ...asNode } };
}

export function launchOfPackage(
  { platform, execPath, env }: Pick<NodeJS.Process, 'platform' | 'execPath' | 'env'>,
  folder: string,
): Launch {
  // A .cmd file would need a shell, which would misread parentheses in its path.
  if (platform === 'win32')
    return { command: execPath, args: [win32.join(folder, 'out/main/cli.js')], env: asNode };
  if (platform === 'darwin') {
    const isTemporary = /^\/Volumes\/GitManager[ \d]*\/|\/AppTranslocation\//.test(execPath);
    return { command: posix.join(folder, '../bin/gitmanager'), args: [], env: {}, isTemporary };
  }
  // An AppImage's mount changes at each start. Another program's AppImage, an editor's, leaves these set too.
  const image = env.APPDIR && execPath.startsWith(`${env.APPDIR}/`) && env.APPIMAGE;
  return { command: image || posix.join(folder, '../../gitmanager'), args: [], env: {} };
}

export async function findLaunch(): Promise<Launch> {
  const launch = isPackaged ? launchOfPackage(process, appFolder) : await launchThroughNode();
  const { GITMANAGER_HOME, XDG_CONFIG_HOME } = process.env;
  // A server that read other settings would not obey the sharing switch.
  return GITMANAGER_HOME || XDG_CONFIG_HOME
    ? { ...launch, env: { ...launch.env, GITMANAGER_HOME: homeFolder() } }
    : launch;
}
