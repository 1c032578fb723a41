import { countChangedLines, listChangedFiles } from '../../git/commands/diff';
import { readCommit } from '../../git/commands/log';
import { resolveCommit } from '../../git/commands/rev-parse';
import { isShallowBoundary } from '../../git/commands/shallow';
import { type Remerge, withRemerge } from '../../git/merging/remerge';
import type { Repository } from '../../git/repository';
import { automaticMerge, type DiffOutline, type DiffSection, type DiffSubject } from '../../schemas/diff';
import type { Comparison } from '../../schemas/git';
import { compareNames } from '../../schemas/paths';
import { hasCode } from '../../schemas/refusal';

const filesAtFirst = 10_000;

function between(from: string | null | undefined, to: string): Comparison {
  return { kind: 'commits', from: from ?? null, to };
}

function sectionsOf(subject: DiffSubject, parents: readonly string[]): Omit<DiffSection, 'files'>[] {
  switch (subject.kind) {
    case 'commit':
      return [{ name: null, comparison: between(parents[subject.parent] ?? parents[0], subject.id) }];
    case 'compare':
      return [{ name: null, comparison: between(subject.from, subject.to) }];
    case 'working':
      return [{ name: null, comparison: { kind: subject.staged ? 'staged' : 'unstaged' } }];
    case 'stash': {
      const [base, index = subject.id, untracked] = parents;
      return [
        { name: 'staged', comparison: between(base, index) },
        { name: 'unstaged', comparison: between(index, subject.id) },
        ...(untracked ? [{ name: 'untracked', comparison: between(null, untracked) } as const] : []),
      ];
    }
  }
}

/** Lists a diff's sections and files, without their content. */
export async function readOutline(
  repository: Repository,
  subject: DiffSubject,
  { everyFile = false, signal }: { everyFile?: boolean; signal?: AbortSignal } = {},
): Promise<DiffOutline> {
  const commit =
    'id' in subject
      ? await readCommit(repository, subject.id, signal).catch(async (error) => {
          // A commit that no longer exists has a message of its own. Checking that starts a process, so it waits for a
          // failure.
          if (hasCode(error, 'git_failed')) await resolveCommit(repository, subject.id, signal);
          throw error;
        })
      : null;
  if (commit?.parents.length === 0 && (await isShallowBoundary(repository, commit.id, signal)))
    return { commit, sections: [], heldBack: 0, isHistoryCut: true };
  if (subject.kind === 'commit' && subject.parent === automaticMerge) {
    const listFiles = async ({ repository: scratch, tree }: Remerge): Promise<DiffSection> => {
      const comparison = { kind: 'commits', from: tree, to: subject.id, remerged: true } as const;
      return { name: null, comparison, files: await listChangedFiles(scratch, comparison, { signal }) };
    };
    return { commit, sections: [await withRemerge(repository, subject.id, listFiles, signal)], heldBack: 0 };
  }
  let heldBack = 0;
  const sections = await Promise.all(
    sectionsOf(subject, commit?.parents ?? []).map(async (section) => {
      const files = await listChangedFiles(repository, section.comparison, { signal, asConfigured: true });
      if (!everyFile) heldBack += files.splice(filesAtFirst).length;
      // In the order of the Changes list, unless sorting would hold up the main process.
      if (subject.kind === 'working' && files.length <= filesAtFirst)
        files.sort((one, other) => compareNames(one.path, other.path));
      return { ...section, files };
    }),
  );
  return { commit, sections, heldBack };
}

export async function readTotals(repository: Repository, comparison: Comparison, signal?: AbortSignal) {
  const totals = { additions: 0, deletions: 0 };
  for (const counts of (await countChangedLines(repository, comparison, { signal })).values()) {
    totals.additions += counts.additions;
    totals.deletions += counts.deletions;
  }
  return totals;
}
