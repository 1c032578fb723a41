import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { listSubmodules } from '../git/commands/submodule';
import { withoutLock } from '../git/lock';
import { runTransport, type TransportOptions } from '../git/remotes/transport';
import type { Repository } from '../git/repository';
import { transact } from '../journal/transact';
import { fetchCommit, moveSubmodule, openSubmodule, type SubmoduleEntries } from '../plans/submodules';
import { msg } from '../schemas/message';
import type { RescueBranch } from '../schemas/network';
import { Refusal } from '../schemas/refusal';

async function checkOutFirstTime(parent: Repository, path: string, options: TransportOptions): Promise<void> {
  // Git forces a first checkout, over whatever is there.
  if ((await readdir(join(parent.root, path)).catch(() => [])).length > 0) {
    throw new Refusal(
      'invalid_state',
      msg`The folder ${path} holds files, but is not a checkout of the submodule.`,
      msg`Move them elsewhere, then update again.`,
    );
  }
  const args = ['submodule', 'update', '--init', '--checkout', '--progress'];
  await runTransport(withoutLock(parent), args, { ...options, paths: [path] });
}

interface Moved {
  entries: SubmoduleEntries;
  rescued: RescueBranch[];
}

/** Updates a repository's submodules, recursively. `above` is its own path from the top, with a closing slash. */
async function updateBelow(
  parent: Repository,
  above: string,
  only: string | undefined,
  moved: Moved,
  options: TransportOptions,
) {
  for (const { path, state, recorded } of await listSubmodules(parent, options.signal)) {
    if (only !== undefined && path !== only) continue;
    if (state === 'absent') await checkOutFirstTime(parent, path, options);
    const submodule = await openSubmodule(parent, path);
    if (state === 'moved') {
      await fetchCommit(submodule, recorded, options);
      const { entry, branch } = await moveSubmodule(
        submodule,
        { path, commit: recorded, merges: false },
        options,
      );
      moved.entries.push({ path: above + path, entry });
      if (branch) moved.rescued.push({ path: above + path, branch });
    }
    await updateBelow(submodule, `${above}${path}/`, undefined, moved, options);
  }
}

/**
 * Brings one submodule, or all, to the recorded commits, recursively and without losing work. Each moves in a
 * transaction of its own, so the parent's lock is not held during a fetch. One entry in the parent then undoes them
 * all.
 */
export async function updateSubmodules(
  parent: Repository,
  path: string | undefined,
  options: TransportOptions = {},
): Promise<RescueBranch[]> {
  const moved: Moved = { entries: [], rescued: [] };
  try {
    await updateBelow(parent, '', path, moved, options);
    return moved.rescued;
  } finally {
    const summary = path === undefined ? msg`Update the submodules` : msg`Update the submodule ${path}`;
    if (moved.entries.length > 0)
      await transact(parent, { summary, submodules: moved.entries }, async () => {});
  }
}
