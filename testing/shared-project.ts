import type { Sandbox } from './sandbox';

/** A bare repository with one commit on `main`, our clone of it, and a colleague's. */
export function sharedProject(sandbox: Sandbox) {
  const bare = sandbox.repository('project.git', '--bare');
  const colleague = sandbox.repository('colleague');
  colleague.commit('Begin', { 'readme.md': 'one\n' });
  colleague.git('remote', 'add', 'origin', bare.root);
  colleague.git('push', '--set-upstream', 'origin', 'main');
  return { bare, colleague, ours: sandbox.clone(bare, 'ours') };
}
