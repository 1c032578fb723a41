import type { ReflogEntry } from '../../schemas/refs';
import { nameFields, splitRecords } from '../formats/records';
import type { Repository } from '../repository';
import { readGit } from '../run';
import { findCommit } from './rev-parse';

const fields = { id: '%H', selector: '%gd', action: '%gs', subject: '%s' };
const width = Object.keys(fields).length;

/** Where a ref has been, latest first. `ref` is `HEAD` or a full name. */
export async function readReflog(
  repository: Repository,
  ref: string,
  { limit = -1, signal }: { limit?: number; signal?: AbortSignal | undefined } = {},
): Promise<ReflogEntry[]> {
  if (!(await findCommit(repository, ref, signal))) return [];
  const format = `--format=${Object.values(fields).join('%x00')}`;
  const args = [
    'log',
    '--walk-reflogs',
    '-z',
    '--no-notes',
    '--date=iso-strict',
    `--max-count=${limit}`,
    format,
    ref,
  ];
  const records = splitRecords((await readGit(repository, args, { signal, paths: [] })).stdout);
  return Array.from({ length: Math.ceil(records.length / width) }, (_, index) => {
    const { selector, ...entry } = nameFields(fields, records.slice(index * width, (index + 1) * width));
    return { ...entry, date: selector.slice(selector.lastIndexOf('{') + 1, -1) };
  });
}
