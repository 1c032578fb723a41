import { hash } from 'node:crypto';
import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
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
    schema: verificationReportSchema.pick({ checks: true }),
    initial: { checks: [] },
    ignoreUnreadable: true,
  });
}

function removeOldest(folder: string): void {
  const paths = readdirSync(folder).map((name) => join(folder, name));
  if (paths.length <= mostKept) return;
  const dated = paths.map((path) => ({ path, time: statSync(path).mtimeMs }));
  for (const { path } of dated.sort((one, other) => other.time - one.time).slice(mostKept)) rmSync(path);
}

/** A time-out, a kill or a missing program says nothing about the tree. */
function isSettled({ state, exitCode }: CheckResult): boolean {
  return state !== 'unavailable' && exitCode !== null;
}

/** Returns, for each of these commands in turn, how it ended on a tree. One that has to run has no result. */
export function findKeptResults(
  repository: Repository,
  setup: VerificationSetup,
  tree: string,
): (CheckResult | undefined)[] {
  const checks = unlessUnusable(() => fileOf(repository, setup, tree).read().checks) ?? [];
  // A hook may need the output of the build or of an earlier hook, so those run together.
  const sharesOutput = ({ kind }: CheckResult) => kind === 'build' || kind === 'hook';
  const mustRebuild = !checks.filter(sharesOutput).every(isSettled);
  return checks.map((check) =>
    isSettled(check) && !(mustRebuild && sharesOutput(check)) ? check : undefined,
  );
}

export function keepResults(
  repository: Repository,
  setup: VerificationSetup,
  tree: string,
  checks: CheckResult[],
): void {
  unlessUnusable(() => {
    fileOf(repository, setup, tree).write({ checks });
    removeOldest(folderOf(repository));
  });
}
