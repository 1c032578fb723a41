import { spawnSync } from 'node:child_process';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const projectRoot = fileURLToPath(new URL('../..', import.meta.url));
export const cacheFolder = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'gitmanager');

/**
 * Ends set-up with a cause and a next step.
 * @param {string} message
 * @returns {never}
 */
export function stop(message) {
  console.error(`gitmanager: ${message}`);
  process.exit(1);
}

/**
 * Runs one set-up step. Its output goes to standard error, which keeps an MCP client's stream clean.
 * @param {string} command
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 */
export function step(command, args, options = {}) {
  return spawnSync(command, args, { cwd: projectRoot, stdio: ['ignore', 2, 2], ...options }).status === 0;
}

/**
 * A program's standard output, or `undefined` where it is missing or fails.
 * @param {string} command
 * @param {string[]} args
 */
export function outputOf(command, args) {
  const { status, stdout } = spawnSync(command, args, { encoding: 'utf8', maxBuffer: 1 << 26 });
  return status === 0 ? stdout : undefined;
}

/** @param {string} program */
export function isOnPath(program) {
  return outputOf('sh', ['-c', 'PATH="$PATH:/usr/sbin"; command -v "$0"', program]) !== undefined;
}
