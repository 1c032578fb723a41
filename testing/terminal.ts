import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { vi } from 'vitest';
import { launcher } from './command-line';
import type { TestRepository } from './sandbox';

/** Runs the command line on a real terminal, and types each answer once the text before it has appeared. */
export async function atTerminal(
  project: TestRepository,
  command: string,
  answers: [after: string, keys: string][],
  env = {},
) {
  const args = ['--quiet', '--return', '--command', `exec node '${launcher}' ${command}`, '/dev/null'];
  const child = spawn('script', args, { cwd: project.root, env: { ...project.env, ...env } });
  const closed = once(child, 'close');
  let [output, from] = ['', 0];
  child.stdout.on('data', (text) => {
    output += text;
  });
  for (const [after, keys] of answers) {
    await vi.waitUntil(() => output.includes(after, from), 25_000);
    from = output.length;
    child.stdin.write(keys);
  }
  const [code] = await closed;
  return { code, output };
}
