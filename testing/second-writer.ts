import { delimiter } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { sandbox } from './isolate';
import { whereIs } from './programs';
import type { TestRepository } from './sandbox';

let gates = 0;

/** A shell line that waits, the first time that it runs, until `meanwhile` has done its part. */
function gate() {
  const folder = sandbox.folder(`gate-${gates++}`);
  const [reached, open] = [folder.path('reached'), folder.path('open')];
  return {
    folder,
    wait: `if mkdir "${reached}" 2>/dev/null; then until test -e "${open}"; do sleep 0.01; done; fi`,
    async pass<T>(work: Promise<T>, meanwhile: () => unknown): Promise<T> {
      const ended = work.then(
        () => true,
        () => true,
      );
      while (!folder.has('reached') && !(await Promise.race([ended, pause(10, false)])));
      try {
        if (folder.has('reached')) await meanwhile();
      } finally {
        folder.write({ open: '' });
      }
      return work;
    },
  };
}

/** Does `meanwhile` while `work` waits in a hook, which then goes on with `rest`. */
export function duringHook<T>(
  project: TestRepository,
  hook: string,
  work: () => Promise<T>,
  meanwhile: () => unknown,
  rest = '',
) {
  const { wait, pass } = gate();
  project.script(`.git/hooks/${hook}`, `${wait}\n${rest}`);
  return pass(work(), meanwhile);
}

function gitThatEnds(folder: TestRepository, command: string, ending: string): string {
  const git = whereIs('git', sandbox);
  folder.script(
    'git',
    `test "$1" = ${command} || exec "${git}" "$@"\n"${git}" "$@"\ncode=$?\n${ending}\nexit $code`,
  );
  return folder.root;
}

/** Does `meanwhile` just as the first Git command of this name that `work` runs has ended. */
export async function duringGit<T>(
  project: TestRepository,
  command: string,
  work: () => Promise<T>,
  meanwhile: () => unknown,
) {
  const { folder, wait, pass } = gate();
  process.env.PATH = gitThatEnds(folder, command, wait) + delimiter + project.env.PATH;
  try {
    return await pass(work(), meanwhile);
  } finally {
    process.env.PATH = project.env.PATH;
  }
}

/** The environment in which a process is sent a signal just as its Git command of this name has ended. */
export function killAfterGit(project: TestRepository, command: string, signal = 'KILL') {
  const folder = gitThatEnds(sandbox.folder(`gate-${gates++}`), command, `kill -${signal} $PPID`);
  return { PATH: folder + delimiter + project.env.PATH };
}
