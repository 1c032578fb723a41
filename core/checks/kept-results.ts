import { hash } from 'node:crypto';
import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { Repository } from '../git/repository';
import { type CheckResult, type VerificationSetup, verificationReportSchema } from '../schemas/verification';
import { repositoryFolder } from '../settings/home';
import { storedFile, unlessUnusable } from '../settings/stored-file';

const mostKept = 500;

/** They are in the user's folder, since a file in the repository could claim a pass that never happened. */
function folderOf(repository: Repository): string {
  return join(repositoryFolder(repository), 'check-results');
}

function fileOf(repository: Repository, { fingerprint, links, virtualEnv }: VerificationSetup, tree: string) {
  const key = hash('sha256', JSON.stringify([tree, fingerprint, links, virtualEnv]));
  return storedFile(join(folderOf(repository), `${key}.json`), {
    version: 1,
    schema: z.object({ checks: verificationReportSchema.shape.checks.nullable() }),
    initial: { checks: null },
    ignoreUnreadable: true,
  });
}

function removeOldest(folder: string): void {
  const paths = readdirSync(folder).map((name) => join(folder, name));
  if (paths.length <= mostKept) return;
  const dated = paths.map((path) => ({ path, time: statSync(path).mtimeMs }));
  for (const { path } of dated.sort((one, other) => other.time - one.time).slice(mostKept)) rmSync(path);
}

/** Returns how these commands ended on a tree, if they have run on it. */
export function findKeptResult(repository: Repository, setup: VerificationSetup, tree: string) {
  return unlessUnusable(() => fileOf(repository, setup, tree).read().checks) ?? null;
}

/** Keeps a result. A time-out, a kill or a missing program says nothing about the tree, so those are forgotten. */
export function keepResult(
  repository: Repository,
  setup: VerificationSetup,
  tree: string,
  checks: CheckResult[],
): void {
  const isSettled = checks.every(({ state, exitCode }) => state !== 'unavailable' && exitCode !== null);
  unlessUnusable(() => {
    fileOf(repository, setup, tree).write({ checks: isSettled ? checks : null });
    removeOldest(folderOf(repository));
  });
}
