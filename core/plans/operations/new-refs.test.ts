import { expect, test } from 'vitest';
import { sandbox } from '../../../testing/isolate';
import { diverge, makeDirty, propose, run, stateOf, undoLast } from '../../../testing/plans';
import type { TestRepository } from '../../../testing/sandbox';
import type { Operation } from '../../schemas/operation';
import { openRepository } from '../../settings/trust';
import { approvePlan } from '../approve';

function dirtyProject(name = 'project'): TestRepository {
  const { project } = diverge(sandbox.repository(name));
  makeDirty(project);
  return project;
}

/** The state without the ids that depend on the time, and with what each stash and tag holds. */
function outcomeOf(project: TestRepository) {
  const { index, files } = stateOf(project);
  const stashed = project.git('stash', 'list') && ['', '^2'].map((side) => `stash${side}^{tree}`);
  return {
    index,
    files,
    branch: project.git('branch', '--show-current'),
    refs: project.git(
      'for-each-ref',
      '--format=%(refname) %(objecttype) %(upstream) %(contents)',
      'refs/heads',
      'refs/tags',
    ),
    stash: stashed && [
      project.git('rev-parse', ...stashed),
      project.git('stash', 'show', '--include-untracked'),
    ],
  };
}

test.each<[Operation, string]>([
  [{ kind: 'create-branch', name: '新/branch', target: 'HEAD~' }, 'branch 新/branch HEAD~'],
  [{ kind: 'create-branch', name: 'fix', target: 'main', switch: true }, 'switch --create fix main'],
  [{ kind: 'create-tag', name: 'v1' }, 'tag v1'],
  [{ kind: 'create-tag', name: 'v1', target: 'main', message: 'One' }, 'tag --message=One v1 main'],
  [{ kind: 'stash' }, 'stash'],
  [{ kind: 'stash', untracked: true, paths: ['.'] }, 'stash --include-untracked'],
])('%j does as Git does, and is undone', async (operation, command) => {
  const [project, byGit] = [dirtyProject(), dirtyProject('by-git')];
  const before = stateOf(project);
  const { preview } = await run(project, operation);
  byGit.git(...command.split(' '));
  expect(outcomeOf(project)).toEqual(outcomeOf(byGit));
  expect(preview).toMatchObject({ filesAtRisk: [], droppedCommits: [] });
  await undoLast(project);
  expect(stateOf(project)).toEqual(before);
});

test('a stash of a folder takes only that, and is stale once its files change', async () => {
  const project = dirtyProject().write({ 'docs/a.md': 'a\n' });
  const operation: Operation = { kind: 'stash', paths: ['docs'], untracked: true, message: 'Docs' };
  const { id, preview } = await propose(project, operation);
  expect(preview.outline).toMatchObject([{ items: ['docs/a.md'] }]);
  project.write({ 'docs/b.md': 'b\n' });
  await expect(approvePlan(await openRepository(project.root), id)).rejects.toMatchObject({ code: 'stale' });
  await run(project, operation);
  expect(project.git('stash', 'list')).toBe('stash@{0}: On feature: Docs');
  expect(project.git('stash', 'show', '--include-untracked', '--name-only')).toBe('docs/a.md\ndocs/b.md');
  expect(project.read('notes.txt')).toBe('staged\nthen edited\r\n');
});

test('a name that is taken or malformed is refused, and so is a stash of nothing', async () => {
  const project = dirtyProject();
  for (const [operation, words] of [
    [{ kind: 'create-branch', name: 'main' }, 'is taken'],
    [{ kind: 'create-branch', name: 'main/x', switch: true }, 'cannot stand beside'],
    [{ kind: 'create-tag', name: '--delete' }, 'does not allow'],
    [{ kind: 'create-tag', name: 'v1', target: 'nowhere' }, 'No commit'],
    [{ kind: 'stash', paths: ['notes.txt', 'shared.txt'] }, 'no uncommitted changes in shared.txt'],
    [{ kind: 'stash', paths: ['untracked.txt'] }, 'nothing to stash'],
  ] satisfies [Operation, string][])
    await expect(propose(project, operation)).rejects.toThrow(words);
});
