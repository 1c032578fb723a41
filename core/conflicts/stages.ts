import { splitRecords } from '../git/formats/records';
import type { Repository } from '../git/repository';
import { readGit } from '../git/run';

/** One version of a conflicted file in the index. */
export interface Stage {
  mode: string;
  id: string;
}

export type ConflictStages = Partial<Record<'base' | 'ours' | 'theirs', Stage>>;

const namesByNumber = { 1: 'base', 2: 'ours', 3: 'theirs' } as const;

/** Lists the index's stages for each conflicted path. */
export async function listStages(
  repository: Repository,
  signal?: AbortSignal,
): Promise<Map<string, ConflictStages>> {
  const { stdout } = await readGit(repository, ['ls-files', '--unmerged', '-z'], { signal });
  const conflicts = new Map<string, ConflictStages>();
  for (const record of splitRecords(stdout)) {
    const [, mode = '', id = '', number, path = ''] = /^(\d+) (\w+) ([123])\t(.*)$/s.exec(record) ?? [];
    conflicts.set(path, {
      ...conflicts.get(path),
      [namesByNumber[Number(number) as 1 | 2 | 3]]: { mode, id },
    });
  }
  return conflicts;
}
