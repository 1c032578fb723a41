import type { Sandbox, TestRepository } from './sandbox';

/** `feature` is two commits ahead of `main` and one behind, with staged, unstaged and untracked work. */
export function featureBranch(sandbox: Sandbox, { conflicting = false } = {}) {
  const repository = sandbox.repository();
  repository.commit('Start', { 'client.ts': 'start\n', 'notes.txt': 'notes\n' });
  repository.git('branch', 'feature');
  repository.commit('Release', conflicting ? { 'client.ts': 'release\n' } : { 'release.txt': '1\n' });
  repository.git('switch', '--quiet', 'feature');
  repository.commit('Add retries', { 'retry.ts': 'retry\n' });
  repository.commit('Refresh the token', { 'client.ts': 'refresh\n' });
  repository.write({ 'notes.txt': 'staged\n' }).git('add', 'notes.txt');
  return repository.write({ 'notes.txt': 'staged\nthen edited\r\n', 'idea.txt': 'untracked\n' });
}

export function uncommittedWork(repository: TestRepository) {
  return {
    status: repository.git('--no-optional-locks', 'status', '--porcelain'),
    staged: repository.git('show', ':notes.txt'),
    files: ['notes.txt', 'idea.txt'].map((name) => repository.read(name)),
  };
}

export function wholeState(repository: TestRepository) {
  return {
    head: repository.git('rev-parse', 'HEAD', '--symbolic-full-name', 'HEAD'),
    ...uncommittedWork(repository),
  };
}

export function subjects(repository: TestRepository, range = 'HEAD') {
  return repository.git('log', '--format=%s', range).split('\n');
}
