import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Repository } from './repository';
import { readGit } from './run';
import { withScratchFolder } from './scratch';

/** Git exits with the number of conflicts, and with 255 for a binary file. */
const failures = [...Array(127).keys()].map((count) => count + 1).concat(255);

/** Makes on `ours` the change from `base` to `theirs`. Gives `null` if they conflict. */
export function mergeFile(repository: Repository, sides: Record<'ours' | 'base' | 'theirs', Buffer>) {
  return withScratchFolder(async (scratch) => {
    const names = ['ours', 'base', 'theirs'] as const;
    for (const name of names) writeFileSync(join(scratch, name), sides[name]);
    const args = ['merge-file', '--stdout', ...names.map((name) => join(scratch, name))];
    const { code, stdout } = await readGit(repository, args, { expect: failures });
    return code === 0 ? stdout : null;
  });
}
