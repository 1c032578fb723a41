// Installs whatever is missing, and builds `out/`.
import { ensureBundle } from './setup/bundle.mjs';
import { ensureDependencies } from './setup/dependencies.mjs';
import { ensureElectron } from './setup/electron.mjs';
import { ensureSystemPackages } from './setup/system-packages.mjs';

ensureDependencies();
ensureSystemPackages('run');
ensureElectron();
ensureBundle();
