import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';

/** The folder that holds `package.json`. This file is two below it, as source and as built. */
export const appFolder = resolve(import.meta.dirname, '../..');

/** A checkout and an install from npm have a launcher that finds Electron. A package is inside its own. */
export const launcher = join(appFolder, 'scripts', 'gitmanager.mjs');
export const isPackaged = !existsSync(launcher);
