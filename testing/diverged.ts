import type { Sandbox, TestRepository } from './sandbox';

type Files = Parameters<TestRepository['write']>[0];

/** A repository on `feature`, which has left `main` behind: one commit on each, after a shared one. */
export function diverged(sandbox: Sandbox, files: { base: Files; main: Files; feature: Files }) {
  const repository = sandbox.repository();
  repository.commit('Start', files.base);
  repository.git('branch', 'feature');
  repository.commit('Change on main', files.main);
  repository.git('switch', 'feature');
  repository.commit('Change on feature', files.feature);
  return repository;
}
