import { findIgnored } from '../git/commands/check-ignore';
import { listIndex } from '../git/commands/entries';
import { removeFromIndex } from '../git/commands/update-index';
import { requireWorkPath } from '../git/files/work-paths';
import type { Repository } from '../git/repository';
import { transact } from '../journal/transact';
import type { UntrackRequest } from '../schemas/changes';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { ignore } from './ignore';

async function requireTracked(repository: Repository, paths: readonly string[]): Promise<void> {
  const stages = new Map((await listIndex(repository, { paths })).map(({ path, stage }) => [path, stage]));
  for (const path of paths) {
    if (!stages.has(path))
      throw new Refusal(
        'not_found',
        msg`Git does not track ${path}.`,
        msg`To hide it, add it to .gitignore.`,
      );
    if (stages.get(path) !== 0)
      throw new Refusal('conflict', msg`${path} is in conflict.`, msg`Resolve it first.`);
  }
}

/** Takes files out of the index and leaves them on disk, as `git rm --cached` does. */
export async function untrack(repository: Repository, request: UntrackRequest): Promise<void> {
  const { paths } = request;
  for (const path of paths) requireWorkPath(path);
  const summary =
    paths.length === 1 ? msg`Stop tracking ${paths[0] ?? ''}` : msg`Stop tracking ${paths.length} files`;
  const intent = {
    summary,
    commands: ['update-index'],
    staged: paths,
    files: request.ignore ? ['.gitignore'] : [],
  };
  await transact(repository, intent, async (lock) => {
    await requireTracked(repository, paths);
    if (request.ignore) {
      const covered = new Set(await findIgnored(repository, paths, { areUntracked: true }));
      const others = paths.filter((path) => !covered.has(path));
      if (others.length > 0) await ignore(lock, { what: { paths: others } });
    }
    await removeFromIndex(lock, paths);
  });
}
