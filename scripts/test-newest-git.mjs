// Runs the tests, with the same arguments as test.mjs, on conda-forge's newest Git, which has reftable.
import { delimiter } from 'node:path';
import { installFromCondaForge } from './setup/conda-forge.mjs';
import { outputOf } from './setup/project.mjs';

process.env.PATH = `${installFromCondaForge('newest-git', 'git')}${delimiter}${process.env.PATH}`;
console.log(outputOf('git', ['version']));
await import('./test.mjs');
