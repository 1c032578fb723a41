import { isOnPath } from './project.mjs';
import { hasDisplay } from './system-packages.mjs';

/**
 * Gives a command a virtual display where there is no real one.
 * @param {{ command: string, args: string[] }} invocation
 */
export function withDisplay({ command, args }) {
  if (hasDisplay() || !isOnPath('xvfb-run')) return { command, args };
  return { command: 'xvfb-run', args: ['-a', '-s', '-screen 0 1920x1080x24', command, ...args] };
}
