import { existsSync } from 'node:fs';
import { copyFile, mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { isAncestor } from '../git/commands/merge-base';
import { findCommit } from '../git/commands/rev-parse';
import { createSharedClone } from '../git/commands/shared-clone';
import type { Repository } from '../git/repository';
import { readGit } from '../git/run';
import type { Bisection, BisectMarks, Verdict } from '../schemas/bisect';
import { shortId } from '../schemas/git';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { requireBisection } from './state';

const stateFiles = ['START', 'TERMS', 'NAMES', 'LOG', 'FIRST_PARENT', 'ANCESTORS_OK'].map(
  (name) => `BISECT_${name}`,
);

/** How `git bisect` exits when only skipped commits are left, a merge base is bad, or no commit touches the paths. */
export const endsOfSearch = [2, 3, 4];

export function markArgs({ terms }: Bisection, verdict: Verdict, commit: string): string[] {
  return ['bisect', verdict === 'skip' ? verdict : terms[verdict], commit];
}

/** The refs in which Git keeps these marks. */
export function refsOf({ terms, bad, good, skipped }: BisectMarks): Map<string, string | null> {
  return new Map([
    [`refs/bisect/${terms.bad}`, bad],
    ...good.map((id) => [`refs/bisect/${terms.good}-${id}`, id] as const),
    ...skipped.map((id) => [`refs/bisect/skip-${id}`, id] as const),
  ]);
}

/** Makes Git look at the merge bases of the ends again, as it must once a mark is gone. */
export function forgetMergeBases({ gitDir }: Repository): Promise<void> {
  return rm(join(gitDir, 'BISECT_ANCESTORS_OK'), { force: true });
}

/** Refuses a good commit that has the bad one in its history, which leaves nothing to search. */
export async function requireGoodBeforeBad(repository: Repository, good: readonly string[], bad: string) {
  for (const id of good) {
    if (!(await isAncestor(repository, bad, id))) continue;
    throw new Refusal(
      'invalid_argument',
      id === bad
        ? msg`${shortId(bad)} cannot be both good and bad.`
        : msg`The good commit ${shortId(id)} comes after the bad commit ${shortId(bad)}.`,
      msg`Name an older commit as good. To find a fix, call the fixed commits bad.`,
    );
  }
}

/** A bisection in a repository of its own that has no files, so that Git can choose commits and change nothing. */
export class ScratchBisection {
  private constructor(private readonly scratch: Repository) {}

  /** Makes one in the folder `root`. It starts with the marks of `from`, or else with none. */
  static async open(repository: Repository, root: string, from: Bisection | null, signal?: AbortSignal) {
    const gitDir = join(root, '.git');
    const scratch = { ...repository, root, gitDir, commonDir: gitDir };
    await mkdir(root, { recursive: true });
    await createSharedClone(repository, root, signal);
    if (!from) {
      await readGit(scratch, ['bisect', 'start', '--no-checkout'], { signal });
      return new ScratchBisection(scratch);
    }
    for (const name of stateFiles.filter((each) => existsSync(join(repository.gitDir, each))))
      await copyFile(join(repository.gitDir, name), join(gitDir, name));
    const refs = [
      ['BISECT_HEAD', from.current?.id],
      ['BISECT_EXPECTED_REV', await findCommit(repository, 'BISECT_EXPECTED_REV', signal)],
      ...refsOf(from),
    ];
    const input = refs.flatMap(([name, id]) => (id ? `update ${name} ${id}\n` : [])).join('');
    await readGit(scratch, ['update-ref', '--stdin'], { input, signal });
    return new ScratchBisection(scratch);
  }

  read(signal?: AbortSignal): Promise<Bisection> {
    return requireBisection(this.scratch, signal);
  }

  /** Lets Git choose a commit from the marks as they are. */
  async chooseAgain(): Promise<Bisection> {
    await forgetMergeBases(this.scratch);
    await readGit(this.scratch, ['bisect', 'next'], { expect: endsOfSearch });
    return this.read();
  }

  async mark(before: Bisection, verdict: Verdict, commit: string, signal?: AbortSignal): Promise<Bisection> {
    await readGit(this.scratch, markArgs(before, verdict, commit), { expect: endsOfSearch, signal });
    return this.read(signal);
  }
}
