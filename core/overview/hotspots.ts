import { join } from 'node:path';
import { fileStamp } from '../git/files/stamp';
import type { Repository } from '../git/repository';
import { type QueryOptions, runQuery } from '../graph/client';
import { listReports } from '../graph/coverage/reports';
import { statOf } from '../graph/index/stamps';

import { storedAnswer } from './stored-answer';

/** Reads a page of the radar. A stored one holds while the repository and its coverage reports stay the same. */
export async function readHotspots(
  repository: Repository,
  { skip = 0, limit, days }: { skip?: number; limit: number; days?: number | undefined },
  options: QueryOptions,
) {
  const { root } = repository;
  const stampReports = async (bases: readonly string[]) =>
    (await listReports(root, bases))
      .map((path) => `${path} ${fileStamp(statOf(join(root, path)))}`)
      .join('\n');
  const { radar } = await storedAnswer(
    repository,
    {
      name: `radar ${options.shared} ${skip > 0}`,
      input: { skip, limit, days },
      async compute() {
        const { bases, ...radar } = await runQuery(repository, 'radar', { skip, limit, days }, options);
        return { radar, bases, reports: await stampReports(bases) };
      },
      holds: async ({ bases, reports }) => reports === (await stampReports(bases)),
    },
    options.signal,
  );
  return radar;
}
