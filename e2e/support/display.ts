import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { hasDisplay } from '../../scripts/setup/system-packages.mjs';

/**
 * Where there is no display, gives this worker one of its own for as long as `use` runs. On a shared one,
 * another worker's window would take the focus, which closes menus.
 */
export async function withOwnDisplay(use: () => Promise<void>) {
  if (hasDisplay()) return use();
  const server = spawn('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp', '-screen', '0', '1920x1080x24'], {
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const [number] = await once(server.stdout, 'data');
  process.env.DISPLAY = `:${String(number).trim()}`;
  await use();
  server.kill();
}
