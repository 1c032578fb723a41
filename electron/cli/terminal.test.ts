import { expect, test } from 'vitest';
import { gitmanager } from '../../testing/command-line';
import { sandbox } from '../../testing/isolate';

test("when Git fails, its words are printed once, and the JSON's message still has them", async () => {
  const project = sandbox.repository();
  project.commit('First', { 'a.txt': 'a\n' });
  project.commit('Second', { 'a.txt': 'b\n' });
  project.git('config', '--global', 'commit.gpgSign', 'true');
  project.git('config', '--global', 'gpg.program', 'false');
  const operation = { kind: 'revert', commits: [project.git('rev-parse', 'HEAD')] };
  const { id } = (await gitmanager(project, ['tool', 'propose_plan', JSON.stringify({ operation })])).json();

  const failed = await gitmanager(project, ['plan', 'approve', id, '--yes', '--json']);
  expect(failed.code).toBe(1);
  expect(failed.stderr.match(/gpg failed to sign/g)).toHaveLength(1);
  expect(failed.stderr).toMatch(/^gitmanager: git \w+ failed\.$/m);
  expect(failed.json().error.message).toContain('gpg failed to sign');
});
