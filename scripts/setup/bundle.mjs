import { existsSync, readdirSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { projectRoot, step, stop } from './project.mjs';

const stampFile = join(projectRoot, 'out', '.built');

function newestSourceTime() {
  const sources = ['core', 'electron', 'renderer', 'resources'].flatMap((folder) =>
    readdirSync(join(projectRoot, folder), { recursive: true, encoding: 'utf8' })
      .filter((name) => !name.endsWith('.test.ts'))
      .map((name) => join(folder, name)),
  );
  const paths = [...sources, 'package-lock.json', 'electron.vite.config.ts'];
  return Math.max(...paths.map((path) => statSync(join(projectRoot, path)).mtimeMs));
}

/** Builds `out/` unless it is newer than every source. */
export function ensureBundle() {
  if (existsSync(stampFile) && statSync(stampFile).mtimeMs >= newestSourceTime()) return;
  console.error('Building…');
  const started = new Date();
  const builder = join(projectRoot, 'node_modules', 'electron-vite', 'bin', 'electron-vite.js');
  if (!step(process.execPath, [builder, 'build', '--logLevel', 'warn'])) stop('The build failed. See above.');
  writeFileSync(stampFile, '');
  utimesSync(stampFile, started, started);
}
