import type { ReflogEntry } from '../../schemas/refs';
import { parseRows } from '../formats/records';
import type { Repository } from '../repository';
import { readGit } from '../run';
import { findCommit } from './rev-parse';

const fields = { id: '%H', parents: '%P', selector: '%gd', action: '%gs', subject: '%s' };

interface ReflogOptions {
  limit?: number;
  /** As given to `--date`. */
  dateFormat?: 'iso-strict' | 'raw';
  signal?: AbortSignal | undefined;
}

/** Where a ref has been, latest first. `ref` is `HEAD` or a full name. */
export async function readReflog(
  repository: Repository,
  ref: string,
  { limit = -1, dateFormat = 'iso-strict', signal }: ReflogOptions = {},
): Promise<(ReflogEntry & { parents: string[] })[]> {
  if (!(await findCommit(repository, ref, signal))) return [];
  const format = [`--date=${dateFormat}`, `--format=${Object.values(fields).join('%x00')}`];
  const args = ['log', '--walk-reflogs', '-z', '--no-notes', `--max-count=${limit}`, ...format, ref];
  const { stdout } = await readGit(repository, args, { signal, paths: [] });
  return parseRows(fields, stdout).map(({ selector, parents, ...entry }) => ({
    ...entry,
    parents: parents.split(' ').filter(Boolean),
    date: selector.slice(selector.lastIndexOf('{') + 1, -1),
  }));
}
