import { resolve } from 'node:path';

/** The folder that holds `package.json`. This file is two below it, as source and as built. */
export const appFolder = resolve(import.meta.dirname, '../..');
