import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { childEnvironment } from '../../../core/git/environment';
import { msg } from '../../../core/schemas/message';
import { Refusal } from '../../../core/schemas/refusal';

async function openWindow(path: string | undefined): Promise<void> {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    throw new Refusal(
      'invalid_state',
      msg`There is no display to open the window on.`,
      msg`Run it from a desktop session, or see "gitmanager --help" for the commands that need none.`,
    );
  }
  const projectRoot = resolve(process.argv[1] ?? '', '../../..');
  // Chromium's sandbox cannot start as root.
  const flags = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  const { GITMANAGER_API_KEY } = process.env;
  const env = { ...childEnvironment(), ...(GITMANAGER_API_KEY ? { GITMANAGER_API_KEY } : {}) };
  const window = spawn(process.execPath, [...flags, projectRoot, ...(path ? [resolve(path)] : [])], {
    env,
    stdio: 'inherit',
  });
  for (const signal of ['SIGINT', 'SIGTERM'] as const) process.on(signal, () => window.kill(signal));
  const [code] = await once(window, 'exit');
  process.exitCode = code ? 1 : 0;
}

export function addWindowCommand(program: Command): void {
  program.argument('[path]', 'open the window on this repository').action((path: string | undefined) => {
    if (path !== undefined && !existsSync(path)) {
      program.error(`error: "${path}" is neither a command nor a folder. See "gitmanager --help".`);
    }
    return openWindow(path ?? program.opts<{ repo?: string[] }>().repo?.at(-1));
  });
}
