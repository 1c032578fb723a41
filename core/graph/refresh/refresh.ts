import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { findCommit } from '../../git/commands/rev-parse';
import { type RefreshRun, refreshRunSchema } from '../../schemas/refresh';
import { hasCode, Refusal } from '../../schemas/refusal';
import { homeFolder } from '../../settings/home';
import { storedFile } from '../../settings/stored-file';
import { openRepository } from '../../settings/trust';
import { type IndexedRepository, listIndexed, updateIndex } from './indexed';

const runsKept = 10;
const format = { version: 1, schema: z.object({ runs: z.array(refreshRunSchema) }), initial: { runs: [] } };

function runsFile() {
  return storedFile(join(homeFolder(), 'refresh-runs.json'), format);
}

/** Lists the recent refresh runs, newest first. */
export function listRefreshRuns(): RefreshRun[] {
  return runsFile().read().runs;
}

interface RefreshOptions {
  trigger: RefreshRun['trigger'];
  /**
   * Checks whether a window has the repository open. Such a repository is skipped, because the window updates
   * its index.
   */
  isOpen?(root: string): boolean;
  signal?: AbortSignal;
}

async function refreshOne({ root, head }: IndexedRepository, { isOpen, signal }: RefreshOptions) {
  if (isOpen?.(root)) return 'open';
  if (!existsSync(root)) return 'gone';
  const repository = await openRepository(root);
  if (repository.root !== root || !existsSync(join(repository.storeDir, 'cache'))) return 'gone';
  if ((await findCommit(repository, 'HEAD', signal)) === head) return 'unchanged';
  await updateIndex(repository, { signal });
  return 'refreshed';
}

/**
 * Updates the index of each repository whose HEAD has moved, one at a time. A failure does not stop the
 * others.
 */
export async function refreshIndexed(options: RefreshOptions): Promise<RefreshRun> {
  const run: RefreshRun = { startedAt: new Date().toISOString(), trigger: options.trigger, repositories: [] };
  for (const indexed of listIndexed()) {
    const { root } = indexed;
    try {
      run.repositories.push({ root, outcome: await refreshOne(indexed, options) });
    } catch (error) {
      options.signal?.throwIfAborted();
      const isGone = hasCode(error, 'not_a_repository');
      run.repositories.push(
        isGone
          ? { root, outcome: 'gone' }
          : { root, outcome: 'failed', failure: Refusal.from(error).toJSON() },
      );
    }
  }
  runsFile().update(({ runs }) => ({ runs: [run, ...runs].slice(0, runsKept) }));
  return run;
}
