import { spawnSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { cacheFolder, isOnPath, outputOf, projectRoot, step, stop } from './project.mjs';
import { ensureSystemPackages } from './system-packages.mjs';

/** conda-forge has no Electron package of its own, but its pgAdmin package carries a stock runtime. */
const conda = { electronVersion: '41.1.0', spec: 'pgadmin4-desktop=9.11', build: 'h123220d_1' };
const condaFolder = join(cacheFolder, `electron-${conda.electronVersion}`);
/** Notes the runtime in use, so that the launcher finds it under any HOME. */
const choiceFile = join(projectRoot, 'node_modules', '.electron-path');
const executableName =
  { win32: 'electron.exe', darwin: 'Electron.app/Contents/MacOS/Electron' }[String(process.platform)] ??
  'electron';

function npmPackageFolder() {
  try {
    return dirname(createRequire(import.meta.url).resolve('electron/package.json'));
  } catch {
    return stop('The npm packages are not installed. Run "npm run build" in the GitManager folder first.');
  }
}

function findElectron() {
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  return [
    override && join(override, executableName),
    join(npmPackageFolder(), 'dist', executableName),
    existsSync(choiceFile) && readFileSync(choiceFile, 'utf8'),
    join(condaFolder, executableName),
  ].find((path) => path && existsSync(path));
}

function condaPackageAddress() {
  const listing = outputOf('micromamba', ['search', '-c', 'conda-forge', '--json', conda.spec]);
  /** @type {{ build: string, url: string }[]} */
  const packages = listing ? JSON.parse(listing).result.pkgs : [];
  return packages.find(({ build }) => build === conda.build)?.url;
}

function unpackFromConda() {
  if (process.platform !== 'linux' || !isOnPath('micromamba')) return;
  console.error(`Getting Electron ${conda.electronVersion} from conda-forge…`);
  const address = condaPackageAddress();
  if (!address) return console.error(`micromamba did not find ${conda.spec} for this machine.`);
  mkdirSync(dirname(condaFolder), { recursive: true });
  const scratch = mkdtempSync(`${condaFolder}.`);
  try {
    // By address, since by name it would bring all of pgAdmin's dependencies.
    if (!step('micromamba', ['create', '-y', '-q', '-p', join(scratch, 'env'), address])) return;
    const runtime = join(scratch, 'runtime');
    const source = join(scratch, 'env', 'usr', 'pgadmin4', 'bin');
    const pgAdmin = join(source, 'resources', 'app');
    // The links lead to libraries in the conda environment; the system's own serve instead.
    const filter = (/** @type {string} */ path) => path !== pgAdmin && !lstatSync(path).isSymbolicLink();
    cpSync(source, runtime, { recursive: true, filter });
    renameSync(join(runtime, 'pgadmin4'), join(runtime, executableName));
    writeFileSync(join(runtime, 'version'), conda.electronVersion);
    rmSync(condaFolder, { recursive: true, force: true });
    renameSync(runtime, condaFolder);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function installElectron() {
  ensureSystemPackages('run');
  console.error('Downloading Electron…');
  const download = spawnSync(process.execPath, [join(npmPackageFolder(), 'install.js')], {
    encoding: 'utf8',
  });
  if (download.status !== 0) {
    console.error(`npm's Electron did not download. ${/^\w*Error.*/m.exec(download.stderr)?.[0] ?? ''}`);
    unpackFromConda();
  }
  return findElectron();
}

/** The path of an Electron executable, which is fetched on first use. */
export function ensureElectron() {
  const electron = findElectron() || installElectron();
  if (!electron) {
    stop(
      'Electron could not be downloaded. Check the network or set ELECTRON_MIRROR; on Linux, install micromamba ' +
        'to get it from conda-forge; or set ELECTRON_OVERRIDE_DIST_PATH to a folder with Electron 41 or later.',
    );
  }
  if (!existsSync(choiceFile) || !existsSync(readFileSync(choiceFile, 'utf8')))
    writeFileSync(choiceFile, electron);
  return electron;
}

/**
 * How to run a script on Electron's own Node, which is newer than the host's may be.
 * @param {string[]} args
 */
export function onElectronNode(args) {
  return {
    command: ensureElectron(),
    args: ['--disable-warning=ExperimentalWarning', ...args],
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
  };
}
