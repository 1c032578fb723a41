import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { cacheFolder, exitWithError, isOnPath, runStep } from './project.mjs';

/**
 * Installs or updates a package in a folder of the cache, and returns the folder of its programs.
 * @param {string} folder
 * @param {string} spec
 */
export function installFromCondaForge(folder, spec) {
  const prefix = join(cacheFolder, folder);
  if (!isOnPath('micromamba'))
    exitWithError(`This needs micromamba on the PATH, to get ${spec} from conda-forge.`);
  const action = existsSync(prefix) ? 'update' : 'create';
  if (!runStep('micromamba', [action, '-y', '-q', '-p', prefix, '-c', 'conda-forge', spec])) {
    exitWithError(`micromamba could not install ${spec}. See its message above.`);
  }
  return join(prefix, 'bin');
}
