import { type ChildProcess, spawn } from 'node:child_process';
import { endProcessTree } from '../../git/run';

/**
 * Waits for a line, or for the end of its input, which is how it learns that the app has died. A check's
 * processes are its group, their descendants, and on Linux any that have left both but carry its mark.
 */
const guardScript = `
group=$1 mark=$2 folder=$3
read -r order
family=$(
  ps -A -o pid= -o ppid= -o pgid= | awk -v group="$group" '
    { parent[$1] = $2; if ($3 == group) found[$1] = 1 }
    END {
      do { more = 0; for (id in parent) if (!(id in found) && (parent[id] in found)) found[id] = more = 1 } while (more)
      for (id in found) print id
    }'
  grep -lF "$mark" /proc/[0-9]*/environ | cut -d/ -f3
)
kill -s TERM -- "-$group" $family
for _ in 1 2 3 4 5 6 7 8 9 10; do
  [ -n "$family" ] && ps -o stat= -p "$(echo $family | tr ' ' ,)" | grep -qv Z && sleep 0.1 || break
done
kill -s KILL -- "-$group" $family
[ -n "$order" ] || rm -rf -- "$folder"
`;

/**
 * Gives the function that ends a check's whole process tree. Should the app die first, the tree ends all the
 * same and `folder` is removed, except on Windows, where nothing outlives the app to do it.
 */
export function guardProcessTree(child: ChildProcess, mark: string, folder: string): () => Promise<void> {
  if (process.platform === 'win32' || child.pid === undefined) return async () => endProcessTree(child);
  const guard = spawn('/bin/sh', ['-c', guardScript, 'guard', String(child.pid), mark, folder], {
    cwd: '/',
    env: { PATH: `/usr/bin:/bin:${process.env.PATH}` },
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
  });
  const ended = new Promise((resolve) => guard.on('error', resolve).on('exit', resolve));
  guard.stdin.on('error', () => {});
  return async () => {
    guard.stdin.end('end\n');
    await ended;
    endProcessTree(child);
  };
}
