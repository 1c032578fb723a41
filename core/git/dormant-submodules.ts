import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { join, relative } from 'node:path';
import type { Checkout } from './checkouts';

type Placed = { path: string; checkout: Checkout };

/** The Git directories under a `modules` folder, at any depth. A submodule's name can hold slashes. */
function* gitDirsIn(folder: string, visited: Set<string>): Generator<string> {
  if (!existsSync(folder)) return;
  const real = realpathSync(folder);
  if (visited.has(real)) return;
  visited.add(real);
  if (existsSync(join(real, 'HEAD')) && existsSync(join(real, 'config'))) {
    yield real;
    yield* gitDirsIn(join(real, 'modules'), visited);
    return;
  }
  for (const name of namesIn(real)) yield* gitDirsIn(join(real, name), visited);
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    // It is a file, or a folder that Git could not read either.
    return [];
  }
}

/**
 * Adds to a repository's checkouts the submodules that have a Git directory and no working tree. Updating one checks
 * it out with the hooks and configuration that it has there. Each goes by that directory's path.
 */
export async function* withDormantSubmodules(checkouts: AsyncIterable<Placed>, { root, gitDir }: Checkout) {
  const awake = new Set<string>();
  for await (const placed of checkouts) {
    awake.add(placed.checkout.gitDir);
    yield placed;
  }
  for (const found of gitDirsIn(join(gitDir, 'modules'), new Set())) {
    if (!awake.has(found))
      yield { path: relative(root, found), checkout: { root, gitDir: found, commonDir: found } };
  }
}
