// Builds if needed, and runs a TypeScript file on Electron's Node, with a display.
import { spawnSync } from 'node:child_process';
import { withDisplay } from './setup/display.mjs';
import { onElectronNode } from './setup/electron.mjs';

await import('./build.mjs');
const { status } = await withDisplay(() => {
  const { command, args, env } = onElectronNode(['--import', 'tsx', ...process.argv.slice(2)]);
  return spawnSync(command, args, { env, stdio: 'inherit' });
});
process.exit(status ?? 1);
