import { chmodSync, copyFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { projectRoot } from '../setup/project.mjs';

/**
 * On Linux the program that the desktop entry, /usr/bin and an AppImage start is the command line.
 * @param {import('electron-builder').AfterPackContext} context
 */
export default function afterPack({ electronPlatformName, appOutDir }) {
  if (electronPlatformName !== 'linux') return;
  const program = join(appOutDir, 'gitmanager');
  renameSync(program, `${program}-app`);
  copyFileSync(join(projectRoot, 'packaging', 'gitmanager.sh'), program);
  chmodSync(program, 0o755);
}
