import { lstat } from 'node:fs/promises';
import { join } from 'node:path';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { globExpression } from '../settings/path-patterns';
import { type Listed, listMatching, withoutRefusedLinks } from './listing';
import { projectPath } from './paths';
import type { Policy } from './policy/policy';

/** Each wildcard multiplies the time that it takes to find that a name does not match. */
const mostWildcards = 8;

/** Reads a pattern as a shell with `**` does, from the root, in any case. */
export function globMatcher(given: string): (path: string) => boolean {
  // A backslash is Windows' separator, unless it escapes a sign.
  const pattern = projectPath(given.normalize().replace(/\\(?![[\]{}])/g, '/'));
  if (pattern.split(/[/,]/).some((name) => (name.match(/\*+/g)?.length ?? 0) > mostWildcards)) {
    throw new Refusal(
      'invalid_argument',
      msg`${given} has too many wildcards in one name.`,
      msg`Correct it and try again.`,
    );
  }
  const expression = globExpression(pattern || '**', 'is');
  return (path) => expression.test(path.normalize());
}

async function newestFirst({ repository, signal }: Policy, files: readonly Listed[]): Promise<string[]> {
  const dated: { path: string; time: number }[] = [];
  for (let start = 0; start < files.length; start += 1000) {
    signal?.throwIfAborted();
    const batch = files.slice(start, start + 1000).map(async ({ path }) => {
      const found = await lstat(join(repository.root, path)).catch(() => null);
      return { path, time: found?.mtimeMs ?? 0 };
    });
    dated.push(...(await Promise.all(batch)));
  }
  return dated.sort((one, other) => other.time - one.time).map(({ path }) => path);
}

/** The files that match: newest first on disk, and in path order in a commit, which keeps no times. */
export async function globFiles(policy: Policy, pattern: string, rev: string | undefined): Promise<string[]> {
  const matches = globMatcher(pattern);
  const listed = await listMatching(policy, '', rev, (path) => matches(path) && !policy.withholds(path));
  const candidates = listed.filter(({ type }) => type !== 'submodule');
  const files = await Array.fromAsync(withoutRefusedLinks(policy, candidates, rev));
  return rev ? files.map(({ path }) => path) : newestFirst(policy, files);
}
