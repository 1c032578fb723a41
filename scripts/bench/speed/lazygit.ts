import { spawn } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { TestRepository } from '../../../testing/sandbox';

const settings = 'disableStartupPopups: true\nupdate: { method: never }\ngit: { autoFetch: false }\n';

const terminalKind = { question: '\x1b[c', answer: '\x1b[?62;22c' };

/** From lazygit's start, in a terminal that util-linux's `script` provides, until it shows the newest commit. */
export async function timeLazygit(project: TestRepository, program: string): Promise<number> {
  const folder = join(project.env.HOME ?? '', 'lazygit');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'config.yml'), settings);
  const newest = project.git('rev-parse', 'HEAD').slice(0, 8);
  const start = performance.now();
  const terminal = spawn('script', ['-qfc', 'stty cols 200 rows 50; exec "$LAZYGIT"', '/dev/null'], {
    cwd: project.root,
    env: { ...project.env, LAZYGIT: program, CONFIG_DIR: folder, TERM: 'xterm-256color' },
  });
  let screen = '';
  let ms: number | undefined;
  for await (const piece of terminal.stdout) {
    screen += piece;
    // It waits a second for a terminal that does not say what kind it is.
    if (piece.includes(terminalKind.question)) terminal.stdin.write(terminalKind.answer);
    if (ms !== undefined || !screen.includes(newest)) continue;
    ms = performance.now() - start;
    terminal.stdin.write('q');
  }
  if (ms === undefined) throw new Error(`lazygit showed no commit: ${screen.slice(-300)}`);
  return ms;
}
