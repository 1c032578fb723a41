import { expect, test } from 'vitest';
import { listGitStarts } from '../../testing/git-starts';
import { sandbox } from '../../testing/isolate';
import { diverge } from '../../testing/plans';
import { undo } from '../journal/undo';
import { approvePlan } from '../plans/approve';
import { proposePlan } from '../plans/queue';
import { openRepository } from '../settings/trust';
import { readIndexState } from './commands/index-state';
import { describeCommits } from './commands/log';
import { listCommitIds } from './commands/rev-list';
import { currentBranchRef, findCommit } from './commands/rev-parse';
import { listConfig } from './config/list';
import { configValue } from './formats/config-entry';

test('proposing, approving and undoing a switch starts Git at most 26 times', async () => {
  const repository = await openRepository(diverge(sandbox.repository()).project.root);
  const starts = await listGitStarts(async () => {
    const plan = await proposePlan(repository, {
      operation: { kind: 'switch', branch: 'main' },
      origin: 'cli',
    });
    await approvePlan(repository, plan.id);
    await undo(repository, { kind: 'undo' });
  });
  expect(starts).toContain('switch --no-guess -- main');
  expect(starts.length).toBeLessThanOrEqual(26);
});

test('a range of ids is read once, and again when history or the names in it have changed', async () => {
  const { project: origin, base, first, second } = diverge(sandbox.repository());
  const project = sandbox.clone(origin, 'shallow', '--depth=1', '--no-local');
  const repository = await openRepository(project.root);
  const list = (flags: string[] = []) => listCommitIds(repository, { tips: [second], without: [], flags });
  expect(await list()).toEqual([second]);
  expect(await listGitStarts(list)).toEqual([]);
  project.git('fetch', '--unshallow');
  expect(await list()).toEqual([second, first, base]);
  project.git('replace', '--graft', second, base);
  expect(await list()).toEqual([second, base]);

  expect(await list(['--not', '--remotes'])).toEqual([]);
  project.git('update-ref', 'refs/remotes/origin/feature', base);
  expect(await list(['--not', '--remotes'])).toEqual([second]);

  const later = origin.commit('later');
  const listLater = () => listCommitIds(repository, { tips: [later], without: [second] });
  expect(await listLater()).toEqual([]);
  project.gitBytes(
    ['hash-object', '-w', '-t', 'commit', '--stdin'],
    origin.gitBytes(['cat-file', 'commit', later]),
  );
  expect(await listLater()).toEqual([later]);

  expect(await describeCommits(repository, [base])).toMatchObject([{ author: 'Test Author' }]);
  project.write({ '.mailmap': 'Another Name <author@example.test>\n' });
  expect(await describeCommits(repository, [base])).toMatchObject([{ author: 'Another Name' }]);
});

test('HEAD, its settings and the flags of the index are as Git says after each change', async () => {
  const { project } = diverge(sandbox.repository());
  project.write({ '.git/on-main': '[test]\nplace = main\n' });
  project.git('config', 'test.place', 'elsewhere');
  project.git('config', 'includeIf.onbranch:main.path', 'on-main');
  const repository = await openRepository(project.root);
  for (const command of [
    'status',
    'update-index --assume-unchanged notes.txt',
    'update-index --no-assume-unchanged notes.txt',
    'switch main',
    'pack-refs --all',
    'symbolic-ref refs/heads/alias refs/heads/feature',
    'symbolic-ref HEAD refs/heads/alias',
    '-c core.preferSymlinkRefs=true symbolic-ref HEAD refs/heads/feature',
    'checkout --force --detach main',
  ]) {
    project.git(...command.split(' '));
    expect({
      command,
      head: [await findCommit(repository, 'HEAD'), (await currentBranchRef(repository)) ?? 'HEAD'],
      place: configValue(await listConfig(repository), 'test.place'),
      isFlagged: (await readIndexState(repository)).flags.has('notes.txt'),
    }).toEqual({
      command,
      head: project.git('rev-parse', 'HEAD', '--symbolic-full-name', 'HEAD').split('\n'),
      place: project.git('config', 'test.place'),
      isFlagged: project.git('ls-files', '-v', 'notes.txt').startsWith('h'),
    });
  }
});
