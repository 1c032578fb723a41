// npm runs this before it packs the project, which an install from a Git URL does too.
import { existsSync, mkdirSync, realpathSync, unlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { writeLicenses } from './package/licenses.mjs';
import { ensureBundle } from './setup/bundle.mjs';
import { ensureDependencies } from './setup/dependencies.mjs';
import { exitWithError, projectRoot, readManifest, runNpm } from './setup/project.mjs';

/**
 * To prepare a global install from Git, npm runs another global install in its temporary clone. That one
 * replaces the half-filled folder with a link to the clone, which is about to be deleted.
 */
function repairGlobalInstall() {
  const { npm_config_global_prefix: prefix, _PACOTE_NO_PREPARE_: isInnerInstall } = process.env;
  if (!prefix || isInnerInstall || !basename(projectRoot).startsWith('git-clone')) return;
  const installed = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', 'gitmanager');
  if (!existsSync(installed) || realpathSync(installed) !== realpathSync(projectRoot)) return;
  unlinkSync(installed);
  mkdirSync(installed);
  writeFileSync(
    join(installed, 'package.json'),
    JSON.stringify({ dependencies: readManifest().dependencies }),
  );
  if (!runNpm(['install', '--no-package-lock', '--no-audit'], installed))
    exitWithError('npm could not install the packages.');
}

repairGlobalInstall();
// During `npm install` the packages are already there, and a second npm must not write to that folder.
if (!existsSync(join(projectRoot, 'node_modules', 'electron-vite'))) ensureDependencies();
ensureBundle();
writeLicenses();
