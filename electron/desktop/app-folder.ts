import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';

/** The folder that holds `package.json`. This file is two folders below it, both as source and when built. */
export const appFolder = resolve(import.meta.dirname, '../..');

/** A checkout and an install from npm have a script that finds Electron. A packaged app contains Electron, and has none. */
export const launcher = join(appFolder, 'scripts', 'gitmanager.mjs');
export const isPackaged = !existsSync(launcher);
