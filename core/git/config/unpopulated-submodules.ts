import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import type { Checkout, ConfiguredCheckout } from '../repository';

type Placed = Pick<ConfiguredCheckout, 'path' | 'isUnpopulated'> & { checkout: Checkout };

function textOf(path: string): string {
  return statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, 'utf8').trimEnd() : '';
}

/** The common directory of a folder that Git would take for a Git directory, by the test that Git makes. */
function commonDirOf(folder: string): string | null {
  if (!/^(?:ref:\s*refs\/|[0-9a-f]{40})/i.test(textOf(join(folder, 'HEAD')))) return null;
  const commonDir = resolve(folder, textOf(join(folder, 'commondir')));
  return ['objects', 'refs'].every((name) => existsSync(join(commonDir, name))) ? commonDir : null;
}

/** The Git directories under a `modules` folder, at any depth. A submodule's name can hold slashes. */
function gitDirsIn(folder: string, visited: Set<string>): Omit<Checkout, 'root'>[] {
  try {
    const gitDir = existsSync(folder) && realpathSync(folder);
    if (!gitDir || visited.has(gitDir)) return [];
    visited.add(gitDir);
    const commonDir = commonDirOf(gitDir);
    if (commonDir) return [{ gitDir, commonDir }, ...gitDirsIn(join(gitDir, 'modules'), visited)];
    return readdirSync(gitDir).flatMap((name) => gitDirsIn(join(gitDir, name), visited));
  } catch {
    // It is a file, or a folder that Git could not read either.
    return [];
  }
}

/**
 * Adds to a repository's checkouts the submodules that have a Git directory and no working tree. Updating one checks
 * it out with the hooks and configuration that it has there. Each goes by that directory's path.
 */
export async function* withUnpopulatedSubmodules(
  checkouts: AsyncIterable<Placed>,
  { root }: Checkout,
): AsyncGenerator<Placed> {
  const awake = new Set<string>();
  for await (const placed of checkouts) {
    awake.add(placed.checkout.gitDir);
    yield placed;
  }
  const visited = new Set<string>();
  for (const found of [...awake].flatMap((gitDir) => gitDirsIn(join(gitDir, 'modules'), visited))) {
    if (!awake.has(found.gitDir))
      yield { path: relative(root, found.gitDir), isUnpopulated: true, checkout: { root, ...found } };
  }
}
