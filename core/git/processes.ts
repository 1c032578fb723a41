import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { basename } from 'node:path';

export interface RunningProcess {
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

/** A process, then all that it has started, at any depth. */
export function withDescendants(id: number): number[] {
  const children = Map.groupBy(listProcesses(), ({ parent }) => parent);
  const family = new Set([id]);
  for (const member of family) for (const child of children.get(member) ?? []) family.add(child.id);
  return [...family];
}
