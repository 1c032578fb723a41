import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { basename } from 'node:path';

interface RunningProcess {
  id: number;
  parent: number;
  name: string;
  /** Its working folder, where the system tells. */
  folder?: string;
}

function listOnLinux(): RunningProcess[] {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((id) => {
      try {
        const [, name = '', parent] =
          /\((.*)\) \w (\d+)/s.exec(readFileSync(`/proc/${id}/stat`, 'utf8')) ?? [];
        return { id: Number(id), parent: Number(parent), name, folder: readlinkSync(`/proc/${id}/cwd`) };
      } catch {
        // It has ended, or is another user's.
        return [];
      }
    });
}

/** The programs that are running now. */
export function listProcesses(): RunningProcess[] {
  if (process.platform === 'linux') return listOnLinux();
  const run = (program: string, ...args: string[]) =>
    execFileSync(program, args, { encoding: 'utf8', windowsHide: true });
  const rows =
    process.platform === 'win32'
      ? run('tasklist', '/fo', 'csv', '/nh').matchAll(/^"(?<name>[^"]+)","(?<id>\d+)"/gm)
      : run('ps', '-A', '-o', 'pid=,ppid=,comm=').matchAll(/^ *(?<id>\d+) +(?<parent>\d+) (?<name>.+)/gm);
  return Array.from(rows, ({ groups: { id, parent, name = '' } = {} }) => ({
    id: Number(id),
    parent: Number(parent),
    name: basename(name, '.exe'),
  }));
}

function send(id: number, signal: NodeJS.Signals): void {
  try {
    process.kill(id, signal);
  } catch {
    // It has ended already.
  }
}

/**
 * Ends a process and all that it has started. Each is stopped first, so that it starts no other meanwhile.
 * Not for Windows.
 */
export function endWithDescendants(id: number): void {
  const family = new Set<number>();
  for (let found = [id]; found.length > 0; ) {
    for (const member of found) {
      family.add(member);
      send(member, 'SIGSTOP');
    }
    found = listProcesses().flatMap((each) =>
      family.has(each.parent) && !family.has(each.id) ? each.id : [],
    );
  }
  for (const signal of ['SIGTERM', 'SIGCONT'] as const) for (const member of family) send(member, signal);
}
