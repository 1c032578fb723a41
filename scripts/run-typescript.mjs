import { spawnSync } from 'node:child_process';
import { withDisplay } from './setup/display.mjs';
import { onElectronNode } from './setup/electron.mjs';

await import('./build.mjs');
const node = onElectronNode(['--import', 'tsx', ...process.argv.slice(2)]);
const { command, args } = withDisplay(node);
process.exit(spawnSync(command, args, { env: node.env, stdio: 'inherit' }).status ?? 1);
