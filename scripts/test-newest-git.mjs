// Runs the tests, with the same arguments as test.mjs, on conda-forge's newest Git, which has reftable.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { cacheFolder, exitWithError, isOnPath, outputOf, runStep } from './setup/project.mjs';

const prefix = join(cacheFolder, 'newest-git');
if (!isOnPath('micromamba')) exitWithError('This needs micromamba on the PATH, to get Git from conda-forge.');
const action = existsSync(prefix) ? 'update' : 'create';
if (!runStep('micromamba', [action, '-y', '-q', '-p', prefix, '-c', 'conda-forge', 'git'])) {
  exitWithError('micromamba could not install Git. See its message above.');
}
process.env.PATH = `${join(prefix, 'bin')}${delimiter}${process.env.PATH}`;
console.log(outputOf('git', ['version']));
await import('./test.mjs');
