// npm runs this before it packs the project, which an install from a Git URL does too.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { writeLicenses } from './package/licenses.mjs';
import { ensureBundle } from './setup/bundle.mjs';
import { ensureDependencies } from './setup/dependencies.mjs';
import { projectRoot } from './setup/project.mjs';

// After `npm install` they are there, and npm is still at work in that folder.
if (!existsSync(join(projectRoot, 'node_modules', 'electron-vite'))) ensureDependencies();
ensureBundle();
writeLicenses();
