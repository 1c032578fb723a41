// With no arguments on Linux, builds the folder and a tarball, which need no further download.
// Otherwise builds this platform's installers, passing the arguments to electron-builder.
import { existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { writeLicenses } from './package/licenses.mjs';
import { ensureElectron } from './setup/electron.mjs';
import { projectRoot, step, stop } from './setup/project.mjs';

const dist = join(projectRoot, 'dist');

/** @param {string[]} args */
function electronBuilder(args) {
  const cli = join(projectRoot, 'node_modules', 'electron-builder', 'cli.js');
  if (!step(process.execPath, [cli, '--publish', 'never', ...args]))
    stop('electron-builder failed. See above.');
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
  renameSync(unpacked ?? stop('electron-builder left no folder.'), join(dist, 'GitManager'));
  if (!step('tar', ['-czf', tarball, '--owner=0', '--group=0', '-C', dist, 'GitManager']))
    stop('tar failed. See above.');
  console.log(tarball);
}

await import('./build.mjs');
writeLicenses();
const args = process.argv.slice(2);
if (process.platform === 'linux' && args.length === 0) buildTarball();
else electronBuilder(args);
