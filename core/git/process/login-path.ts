import { spawn } from 'node:child_process';
import { homedir, userInfo } from 'node:os';
import { delimiter } from 'node:path';
import { childEnvironment } from './environment';
import { hasDefaultMacPath } from './program-search';

const marker = '__GITMANAGER_PATH__';
const shellTimeLimitMs = 5000;
const pathsByHome = new Map<string, Promise<string>>();

function askLoginShell(): Promise<string> {
  return new Promise((resolve) => {
    // Interactive, since version managers set themselves up in .bashrc and .zshrc. Detached, since an
    // interactive shell would otherwise take over the terminal.
    const shell = spawn(
      process.env.SHELL || userInfo().shell || '/bin/sh',
      ['-i', '-l', '-c', `echo ${marker}; printenv PATH; echo ${marker}`],
      { cwd: homedir(), env: childEnvironment(), stdio: ['ignore', 'pipe', 'ignore'], detached: true },
    );
    const timer = setTimeout(() => finish(''), shellTimeLimitMs);
    const finish = (path: string) => {
      clearTimeout(timer);
      shell.stdout.destroy();
      shell.kill('SIGKILL');
      resolve(path);
    };
    let output = '';
    shell.stdout.setEncoding('utf8').on('data', (chunk: string) => {
      output += chunk;
      const [, path, rest] = output.split(marker);
      if (path !== undefined && rest !== undefined) finish(path.trim());
    });
    shell.on('error', () => finish('')).on('close', () => finish(''));
  });
}

/** This process's PATH with the login shell's added, since a desktop launcher gives only a minimal one. */
export async function readLoginPath(): Promise<string> {
  const own = process.env.PATH ?? '';
  if (process.platform === 'win32') return own;
  const fromShell = pathsByHome.get(homedir()) ?? askLoginShell().catch(() => '');
  pathsByHome.set(homedir(), fromShell);
  const paths = hasDefaultMacPath() ? [await fromShell, own] : [own, await fromShell];
  const folders = paths.flatMap((path) => path.split(delimiter));
  return [...new Set(folders.filter(Boolean))].join(delimiter);
}
