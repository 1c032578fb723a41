import { delimiter } from 'node:path';
import { whereIs } from '../../testing/programs';
import type { Sandbox } from '../../testing/sandbox';

/** Puts a `git` on the PATH that waits, whenever its arguments hold `marker`, until the test lets it go on. */
export function heldGit(sandbox: Sandbox, marker: string) {
  const folder = sandbox.folder('held-git').write({ hold: '' });
  const git = whereIs('git', sandbox);
  folder.script(
    'git',
    `case "$*" in *'${marker}'*)
      echo $$ > '${folder.path('pid')}'
      while [ -e '${folder.path('hold')}' ]; do sleep 0.05; done
    esac
    exec '${git}' "$@"`,
  );
  return {
    env: { PATH: `${folder.root}${delimiter}${sandbox.env.PATH}` },
    release: () => folder.write({ hold: null }),
    /** Whether the last Git that was held is still running. */
    isRunning(): boolean {
      try {
        const pid = Number(folder.read('pid'));
        return pid > 0 && process.kill(pid, 0);
      } catch {
        return false;
      }
    },
  };
}
