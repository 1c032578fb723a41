import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withScratchFolder } from '../files/scratch';
import type { Repository } from '../repository';
import { readGit } from '../run';

/** Git exits with the number of conflicts, and with 255 for a binary file. */
const failures = [...Array(127).keys()].map((count) => count + 1).concat(255);

const sideNames = ['ours', 'base', 'theirs'] as const;
type Sides<Value> = Record<(typeof sideNames)[number], Value>;

/** Merges three files, and marks their conflicts with these labels. Gives `null` if one is binary. */
export async function mergeWithMarkers(repository: Repository, files: Sides<string>, labels: Sides<string>) {
  const args = [
    'merge-file',
    '--stdout',
    ...sideNames.flatMap((name) => ['-L', labels[name]]),
    ...sideNames.map((name) => files[name]),
  ];
  const { code, stdout } = await readGit(repository, args, { expect: failures });
  return code === 255 ? null : { bytes: stdout, isClean: code === 0 };
}

/** Applies to `ours` the change from `base` to `theirs`. Gives `null` if they conflict. */
export function mergeFile(repository: Repository, sides: Sides<Buffer>) {
  return withScratchFolder(async (scratch) => {
    const files = {
      ours: join(scratch, 'ours'),
      base: join(scratch, 'base'),
      theirs: join(scratch, 'theirs'),
    };
    for (const name of sideNames) writeFileSync(files[name], sides[name]);
    const merged = await mergeWithMarkers(repository, files, files);
    return merged?.isClean ? merged.bytes : null;
  });
}
