import { joinRecords, splitRecords } from '../formats/records';
import type { Repository } from '../repository';
import { readGit } from '../run';

/** An attribute that is named without a value is `set`, and one with a minus sign is `unset`. */
export type Attributes<Name extends string> = Partial<Record<Name, string>>;

/** Reads these attributes of each path that has any. With `cached`, the rules come from the index. */
export async function readAttributes<Name extends string>(
  repository: Repository,
  names: readonly Name[],
  paths: readonly string[],
  { cached = false, signal }: { cached?: boolean; signal?: AbortSignal | undefined } = {},
): Promise<Map<string, Attributes<Name>>> {
  const found = new Map<string, Attributes<Name>>();
  if (paths.length === 0 || repository.withoutGit) return found;
  const args = ['check-attr', '-z', '--stdin', ...(cached ? ['--cached'] : []), ...names];
  const input = joinRecords(paths);
  const records = splitRecords((await readGit(repository, args, { input, signal })).stdout);
  for (let index = 0; index < records.length; index += 3) {
    const [path = '', name = '', value] = records.slice(index, index + 3);
    if (value !== 'unspecified') found.set(path, { ...found.get(path), [name]: value });
  }
  return found;
}
