import { execFileSync } from 'node:child_process';
import type { Sandbox, TestRepository } from './sandbox';

/** Two commits, "First" and "Second", of which the second changes `a.txt`. */
export function twoCommits(sandbox: Sandbox, ...initArgs: string[]) {
  const project = sandbox.repository('origin', ...initArgs);
  project.git('config', 'uploadpack.allowFilter', 'true');
  project.commit('First', { 'a.txt': 'old text\n', 'far/b.txt': 'far\n' });
  project.commit('Second', { 'a.txt': 'new text\n' });
  return project;
}

function cloned(...cloneArgs: string[]) {
  return (sandbox: Sandbox) => sandbox.clone(twoCommits(sandbox), 'clone', '--no-local', ...cloneArgs);
}

const [major, minor] = execFileSync('git', ['version']).toString().match(/\d+/g).map(Number);
export const hasReftable = major > 2 || minor >= 45;

/** `twoCommits` in each state that must work. Reftable is among them where this Git has it. */
export const repositoryStates: Record<string, (sandbox: Sandbox) => TestRepository> = {
  'a detached HEAD'(sandbox) {
    const project = twoCommits(sandbox);
    project.git('switch', '--detach');
    return project;
  },
  'a linked worktree'(sandbox) {
    twoCommits(sandbox).git('worktree', 'add', '../linked');
    return sandbox.folder('linked');
  },
  'a shallow clone': cloned('--depth=1'),
  'a sparse clone': cloned('--sparse'),
  'a partial clone': cloned('--filter=blob:none'),
  'SHA-256 ids': (sandbox) => twoCommits(sandbox, '--object-format=sha256'),
  ...(hasReftable && { reftable: (sandbox) => twoCommits(sandbox, '--ref-format=reftable') }),
};
