import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { isOnPath } from './project.mjs';
import { hasDisplay } from './system-packages.mjs';

/**
 * Where there is no display, gives this process a virtual one of its own for as long as `use` runs.
 * @template T
 * @param {() => T | Promise<T>} use
 */
export async function withDisplay(use) {
  if (hasDisplay() || !isOnPath('Xvfb')) return use();
  const server = spawn(
    'Xvfb',
    ['-displayfd', '1', '-nolisten', 'tcp', '-extension', 'GLX', '-screen', '0', '1920x1080x24'],
    {
      stdio: ['ignore', 'pipe', 'ignore'],
    },
  );
  const [number] = await once(server.stdout, 'data');
  process.env.DISPLAY = `:${String(number).trim()}`;
  try {
    return await use();
  } finally {
    server.kill();
  }
}
