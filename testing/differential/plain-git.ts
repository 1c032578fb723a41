import { spawnSync } from 'node:child_process';
import { lstatSync } from 'node:fs';
import type { Preview } from '../../core/schemas/plan';
import { hasCode } from '../../core/schemas/refusal';
import type { TestRepository } from '../sandbox';

/** With these in the environment, the same commit has the same id in both copies. */
export const fixedDates = { GIT_AUTHOR_DATE: '1700100000 +0000', GIT_COMMITTER_DATE: '1700100000 +0000' };

const markers = { merge: 'MERGE_HEAD', 'cherry-pick': 'CHERRY_PICK_HEAD', revert: 'REVERT_HEAD' } as const;

/** Runs Git as a person would in a terminal. Gives what it printed if it fails, and otherwise `null`. */
export function tryGit(project: TestRepository, args: string[], extraEnv: Record<string, string> = {}) {
  const env = { ...project.env, ...fixedDates, GIT_EDITOR: ':', ...extraEnv };
  const { status, stdout, stderr } = spawnSync('git', args, { cwd: project.root, env, encoding: 'utf8' });
  return status === 0 ? null : `git ${args.join(' ')}: ${stdout}${stderr}`;
}

function refExists(project: TestRepository, name: string): boolean {
  if (!project.has('.git/reftable') || name === 'MERGE_HEAD') return project.has(`.git/${name}`);
  return tryGit(project, ['rev-parse', '--verify', '--quiet', name]) === null;
}

export function stoppedIn(project: TestRepository) {
  if (project.has('.git/rebase-merge') || project.has('.git/rebase-apply')) return 'rebase' as const;
  return (['merge', 'cherry-pick', 'revert'] as const).find((name) => refExists(project, markers[name]));
}

export function unmergedPaths(project: TestRepository): string[] {
  const records = project.git('ls-files', '--unmerged', '-z').split('\0').filter(Boolean);
  return [...new Set(records.map((record) => record.slice(record.indexOf('\t') + 1)))];
}

/** What Git has made of an operation so far, in the terms of a card. */
export function outcomeOf(project: TestRepository): Pick<Preview, 'resultTree' | 'conflicts'> {
  const operation = stoppedIn(project);
  const unmerged = operation ? unmergedPaths(project) : [];
  if (unmerged.length === 0)
    return {
      resultTree: project.git(...(operation ? ['write-tree'] : ['rev-parse', 'HEAD^{tree}'])),
      conflicts: [],
    };
  // Git moves one side of some conflicts to `<path>~<side>`.
  const paths = [...new Set(unmerged.map((path) => path.replace(/~[^/]*$/, '')))].sort();
  const marker = { rebase: 'REBASE_HEAD', ...markers }[operation ?? 'merge'];
  return { resultTree: null, conflicts: [{ commit: project.git('rev-parse', marker), paths }] };
}

function isFolderOrBelowFile(path: string): boolean {
  try {
    return lstatSync(path).isDirectory();
  } catch (error) {
    return hasCode(error, 'ENOTDIR');
  }
}

/** Resolves every conflict with content that no commit has. */
export function resolveConflicts(project: TestRepository, content: string): void {
  for (const path of unmergedPaths(project)) {
    const isBlocked = isFolderOrBelowFile(project.path(path));
    if (!isBlocked) project.write({ [path]: null });
    if (isBlocked || path.includes('~')) project.git('update-index', '--force-remove', '--', path);
    else project.write({ [path]: content }).git('update-index', '--add', '--replace', '--', path);
  }
  project
    .write({ [`resolved ${content}`]: content })
    .git('update-index', '--add', '--', `resolved ${content}`);
}
