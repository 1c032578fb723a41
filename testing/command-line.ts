import { spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import type { TestRepository } from './sandbox';

export const launcher = fileURLToPath(new URL('../scripts/gitmanager.mjs', import.meta.url));

/** Runs the built command line through its launcher, in that folder and with no display. */
export function gitmanager(folder: TestRepository, args: string[], { env = {}, input = '' } = {}) {
  const { DISPLAY: _display, WAYLAND_DISPLAY: _wayland, ...headless } = folder.env;
  const child = spawn('node', [launcher, ...args], { cwd: folder.root, env: { ...headless, ...env } });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      output[stream] += text;
    });
  }
  child.stdin.on('error', () => {}).end(input);
  return new Promise<typeof output & { code: number | null; json: () => ReturnType<typeof JSON.parse> }>(
    (resolve, reject) => {
      child
        .on('error', reject)
        .on('close', (code) => resolve({ ...output, code, json: () => JSON.parse(output.stdout) }));
    },
  );
}
