import { existsSync, readFileSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

/** Runs `work` in a sandbox, and lists the arguments of each Git that it started, as Git's own trace gives them. */
export async function listGitStarts(work: () => Promise<unknown>, { withChildren = false } = {}) {
  const trace = join(homedir(), 'git-starts.json');
  process.env.GIT_TRACE2_EVENT = trace;
  try {
    await work();
  } finally {
    delete process.env.GIT_TRACE2_EVENT;
  }
  const lines = existsSync(trace) ? readFileSync(trace, 'utf8').split('\n') : [];
  rmSync(trace, { force: true });
  return (
    lines
      .filter((line) => line.startsWith('{"event":"start"'))
      .map((line): { sid: string; argv: string[] } => JSON.parse(line))
      // The session of a Git that another Git started is named `parent/child`.
      .filter(({ sid }) => withChildren || !sid.includes('/'))
      .map(({ argv }) => argv.slice(1).join(' '))
  );
}
