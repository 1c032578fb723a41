// With no arguments on Linux, builds the folder and a tarball, which need no further download.
// Otherwise builds this platform's installers, passing the arguments to electron-builder.
import { existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { writeLicenses } from './package/licenses.mjs';
import { ensureElectron } from './setup/electron.mjs';
import { exitWithError, projectRoot, runStep } from './setup/project.mjs';

const dist = join(projectRoot, 'dist');

/** @param {string[]} args */
function electronBuilder(args) {
  const cli = join(projectRoot, 'node_modules', 'electron-builder', 'cli.js');
  if (!runStep(process.execPath, [cli, '--publish', 'never', ...args]))
    exitWithError('electron-builder failed. See above.');
}

function buildTarball() {
  const runtime = dirname(ensureElectron());
  const version = readFileSync(join(runtime, 'version'), 'utf8').trim().replace(/^v/, '');
  electronBuilder(['--linux', 'dir', `-c.electronDist=${runtime}`, `-c.electronVersion=${version}`]);
  const unpacked = [`linux-${process.arch}-unpacked`, 'linux-unpacked']
    .map((name) => join(dist, name))
    .find(existsSync);
  const tarball = join(dist, `GitManager-linux-${process.arch}.tar.gz`);
  rmSync(join(dist, 'GitManager'), { recursive: true, force: true });
  renameSync(unpacked ?? exitWithError('electron-builder left no folder.'), join(dist, 'GitManager'));
  if (!runStep('tar', ['-czf', tarball, '--owner=0', '--group=0', '-C', dist, 'GitManager']))
    exitWithError('tar failed. See above.');
  console.log(tarball);
}

await import('./build.mjs');
writeLicenses();
const args = process.argv.slice(2);
if (process.platform === 'linux' && args.length === 0) buildTarball();
else electronBuilder(args);
