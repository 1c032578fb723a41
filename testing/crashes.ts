import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync } from 'node:fs';
import { delimiter } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect } from 'vitest';
import { listInterrupted } from '../core/plans/recovery';
import { openRepository } from '../core/settings/trust';
import { sandbox } from './isolate';
import { whereIs } from './programs';
import type { TestRepository } from './sandbox';

const commandLine = fileURLToPath(new URL('../out/main/cli.js', import.meta.url));
/** Every step takes minutes, so a quick run takes every few, from another start for each kind. */
const everyStep = Boolean(process.env.GITMANAGER_EVERY_STEP);

/** A `git` that kills its caller at one step. Each write, and each pack for a snapshot, has a step before and after. */
const killingGit = (realGit: string) => `
step() {
  echo >> "$STEPS"
  if [ "$(wc -l < "$STEPS")" -eq "$KILL_AT" ]; then kill -9 $PPID; exit 1; fi
}
if [ -n "$INSIDE" ] || { [ "$GIT_PAGER" != cat ] && [ "$1" != pack-objects ]; }; then exec "${realGit}" "$@"; fi
step
INSIDE=1 "${realGit}" "$@"
code=$?
step
exit $code`;

/** Makes a step of each file that the process itself removes, copies or renames, counted with Git's. */
const killingWrites = `
const fs = require('node:fs');
for (const [owner, name] of [[fs, 'unlinkSync'], [fs, 'chmodSync'], [fs.promises, 'copyFile'], [fs.promises, 'rename']]) {
  const real = owner[name];
  owner[name] = (...args) => {
    fs.appendFileSync(process.env.STEPS, '\\n');
    if (fs.statSync(process.env.STEPS).size === Number(process.env.KILL_AT)) process.kill(process.pid, 'SIGKILL');
    return real(...args);
  };
}
require('node:module').syncBuiltinESMExports();`;

/** Runs the built command line, or a script that imports the source, in a process group of its own. */
export async function start(
  project: TestRepository,
  command: string[] | { script: string },
  env: Record<string, string>,
  shell = '',
) {
  const isScript = 'script' in command;
  const program = isScript
    ? ['--import', 'tsx', '--input-type=module', '-e', command.script]
    : [commandLine, ...command, '--yes'];
  const child = spawn('sh', ['-c', `${shell} exec "$@"`, 'sh', process.execPath, ...program], {
    cwd: isScript ? process.cwd() : project.root,
    env: { ...project.env, ELECTRON_RUN_AS_NODE: '1', ...env },
    detached: true,
  });
  let stderr = '';
  child.stderr.on('data', (text) => {
    stderr += text;
  });
  const [code, signal] = await once(child, 'close');
  return { code, signal, stderr };
}

/** Runs the command on one copy of the project after another, each killed at a later step. */
export async function* crashes(
  original: TestRepository,
  command: string[],
  firstStep: number,
  { quickStride = 7, killInWrites = false, prepare = async (_: TestRepository) => {} } = {},
) {
  const stride = everyStep ? 1 : quickStride;
  const tools = sandbox.folder('tools');
  tools.script('git', killingGit(whereIs('git', sandbox)));
  for (let step = 1 + (firstStep % stride); ; step += stride) {
    const project = sandbox.folder(`crash-${step}`);
    cpSync(original.root, project.root, { recursive: true });
    await prepare(project);
    const env = {
      ...(killInWrites && {
        NODE_OPTIONS: `--require ${JSON.stringify(tools.write({ 'kill.cjs': killingWrites }).path('kill.cjs'))}`,
      }),
      PATH: tools.root + delimiter + project.env.PATH,
      SHELL: '/bin/false',
      STEPS: tools.path(`steps-${step}`),
      KILL_AT: String(step),
    };
    const { code, signal, stderr } = await start(project, command, env);
    if (signal !== 'SIGKILL') return expect(code, stderr).toBe(0);
    const repository = await openRepository(project.root);
    yield { project, repository, step, interrupted: (await listInterrupted(repository))[0]?.entry };
  }
}
