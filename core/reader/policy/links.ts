import { readlink, realpath } from 'node:fs/promises';
import { join, posix, resolve } from 'node:path';
import { listTree } from '../../git/commands/entries';
import { outsideRefusal } from '../../schemas/paths';
import { readBlobs } from '../file-bytes';
import { projectPath, withinRoot } from '../paths';
import { type Policy, refusalFor } from './policy';

const maxHops = 16;
const longestTarget = 4096;

/** The first link on the way to a path, and the path that it holds. */
async function firstLink({ repository, signal }: Policy, path: string, rev: string | undefined) {
  const steps = path.split('/').map((_, index, names) => names.slice(0, index + 1).join('/'));
  if (rev) {
    const entries = await listTree(repository, rev, { paths: steps, signal });
    const link = entries.find((entry) => entry.type === 'symlink' && steps.includes(entry.path));
    if (!link) return null;
    const found = (await readBlobs(repository, [link.id], { maxBytes: longestTarget, signal }))(link.id);
    if (found.kind !== 'bytes') throw refusalFor(link.path, 'unavailable');
    return { path: link.path, target: found.bytes.toString() };
  }
  for (const step of steps) {
    const target = await readlink(join(repository.root, step)).catch(() => null);
    if (target !== null) return { path: step, target };
  }
  return null;
}

/** The real name of a path, on a disk that also accepts another letter case or a Windows short name. */
async function nameOnDisk(root: string, path: string): Promise<string | null> {
  const real = await realpath(join(root, path)).catch(() => null);
  const name = real === null ? path : withinRoot(root, real);
  return name?.normalize() === path.normalize() ? path : name;
}

/** Follows the links in a path, in a commit or on disk. Refuses the path if any step is withheld or leaves the root. */
export async function followPath(
  policy: Policy,
  given: string,
  rev: string | undefined,
  as: 'file' | 'folder' = 'file',
): Promise<string> {
  const { root } = policy.repository;
  let path: string | null = projectPath(given);
  for (let hop = 0; hop < maxHops; hop++) {
    if (path === null) throw outsideRefusal(given);
    if (path === '') return path;
    const reason = policy.withholds(as === 'folder' ? `${path}/` : path);
    if (reason) throw refusalFor(given, reason);
    const link = await firstLink(policy, path, rev);
    const next: string | null = link
      ? withinRoot(
          root,
          resolve(root, posix.dirname(link.path), link.target, `.${path.slice(link.path.length)}`),
        )
      : rev
        ? path
        : await nameOnDisk(root, path);
    if (!link && next === path) return path;
    path = next;
  }
  throw refusalFor(given, 'missing');
}
