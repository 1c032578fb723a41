// npm runs this before it packs the project, which an install from a Git URL does too.
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { writeLicenses } from './package/licenses.mjs';
import { ensureBundle } from './setup/bundle.mjs';
import { ensureDependencies } from './setup/dependencies.mjs';
import { projectRoot } from './setup/project.mjs';

/**
 * To prepare a global install from Git, npm runs another global install in its temporary clone. That one
 * leaves a link to the clone, through which the first would unpack into a folder that it then deletes.
 */
function dropLinkToClone() {
  const { npm_config_global_prefix: prefix, _PACOTE_NO_PREPARE_: isInnerInstall } = process.env;
  if (!prefix || isInnerInstall || !basename(projectRoot).startsWith('git-clone')) return;
  const installed = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', 'gitmanager');
  if (!existsSync(installed) || realpathSync(installed) !== realpathSync(projectRoot)) return;
  unlinkSync(installed);
  mkdirSync(installed);
}

dropLinkToClone();
// After `npm install` they are there, and npm is still at work in that folder.
if (!existsSync(join(projectRoot, 'node_modules', 'electron-vite'))) ensureDependencies();
ensureBundle();
writeLicenses();
