import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { projectRoot, step, stop } from './project.mjs';

const stampFile = join(projectRoot, 'node_modules', '.installed-lockfile');

export function ensureDependencies() {
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19)) {
    stop(`Node ${process.versions.node} is too old. Install Node 20.19 or later, and run this again.`);
  }
  const lockfile = readFileSync(join(projectRoot, 'package-lock.json'));
  const stamp = createHash('sha256').update(lockfile).digest('hex');
  if (existsSync(stampFile) && readFileSync(stampFile, 'utf8') === stamp) return;

  console.error('Installing npm packages…');
  // Every native package ships its binaries, so no install script or compiler is needed.
  const args = ['ci', '--include=dev', '--ignore-scripts', '--loglevel=error'];
  if (!step('npm', args, { shell: process.platform === 'win32' })) {
    stop('npm could not install the packages. Check the network, and run this again.');
  }
  // This one only copies its binary out of the package for this platform. Without it, Cypher alone is missing.
  step(process.execPath, [join(projectRoot, 'node_modules', '@ladybugdb', 'core', 'install.js')], {
    stdio: 'ignore',
  });
  writeFileSync(stampFile, stamp);
}
