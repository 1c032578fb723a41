import { expect, test } from 'vitest';
import { smallProject, startModel } from '../../../testing/assistant';
import { gitmanager } from '../../../testing/command-line';

test('an exported answer links what is in a commit, says what is not, and embeds nothing', async () => {
  const [project, model] = [smallProject(), await startModel()];
  const pushed = project.git('rev-parse', 'HEAD');
  project.git('remote', 'add', 'origin', 'https://me:hunter2@github.com/o/shop.git');
  project.git('update-ref', 'refs/remotes/origin/main', pushed);
  const local = project.commit('Local', { 'local.ts': 'local\n' });
  project.write({ 'README.md': 'Edited\n' });
  const text =
    'A src/auth.ts:2-3\nB local.ts:1\nC README.md:1\nD gone.ts:4\nE ![pic](https://x.test/?q) <img src=x>';
  const calls = ['src/auth.ts', 'local.ts', 'README.md'].map((path): [string, object] => [
    'read_file',
    { path },
  ]);
  model.will({ calls }, { text }, { text });

  const { stdout } = await gitmanager(project, ['ask', 'Why <b>?', '--markdown'], { env: model.env });

  expect(stdout.split('\n').slice(0, 7)).toEqual([
    '> Why \\<b\\>?',
    '',
    `A [src/auth.ts:2-3](https://github.com/o/shop/blob/${pushed}/src/auth.ts#L2-L3)`,
    `B [local.ts:1](https://github.com/o/shop/blob/${local}/local.ts#L1) (not pushed yet)`,
    'C `README.md:1` (not committed)',
    'D `gone.ts:4` (not verified)',
    'E pic \\<img src=x\\>',
  ]);
  expect(stdout).toContain('Citations whose lines it read: 3 of 4. The answer itself is not verified.');
});

test('with no forge, a citation names its commit', async () => {
  const project = smallProject();
  const { stdout } = await gitmanager(project, ['explain', '--markdown']);
  expect(stdout).toContain(
    `\`src/auth.ts:1-5\` (at commit ${project.git('rev-parse', '--short=7', 'HEAD')})`,
  );
});
