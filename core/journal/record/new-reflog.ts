import { readReflog } from '../../git/commands/reflog';
import type { Repository } from '../../git/repository';

const reflogLinesRead = 300;
const reflogLinesKept = 8;

/** Reads the lines that HEAD's reflog has gained since `known` were its newest, and its newest lines now. */
export async function readNewReflog(repository: Repository, known: readonly string[]) {
  const log = await readReflog(repository, 'HEAD', { limit: reflogLinesRead, dateFormat: 'raw' });
  const lines = log.map(({ id, date, action }) => `${Number.parseInt(date, 10)} ${id} ${action}`);
  const start =
    known.length > 0
      ? lines.findIndex((_, at) => known.every((line, index) => lines[at + index] === line))
      : -1;
  // If lines have expired, those that are not older than the newest known one are taken to be new.
  const isNew = (line: string, at: number) =>
    start === -1
      ? !known.includes(line) && Number.parseInt(line, 10) >= Number.parseInt(known[0] ?? '0', 10)
      : at < start;
  return {
    added: log.filter((_, at) => isNew(lines[at] ?? '', at)).reverse(),
    newest: lines.slice(0, reflogLinesKept),
  };
}

export type NewReflog = Awaited<ReturnType<typeof readNewReflog>>['added'];
