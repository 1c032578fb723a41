import { expect, test } from 'vitest';
import { sandbox } from '../../../testing/isolate';
import { twentyLines } from '../../../testing/lines';
import {
  approve,
  diverge,
  makeDirty,
  propose,
  run,
  stateOf,
  subjects,
  undoLast,
} from '../../../testing/plans';
import { readPatch } from '../../git/commands/diff';
import { hunkId } from '../../git/formats/patch';
import type { Comparison } from '../../schemas/git';
import type { Operation } from '../../schemas/operation';
import { openRepository } from '../../settings/trust';
import { getPlan } from '../queue';

async function patchOf(root: string, kind: Exclude<Comparison['kind'], 'commits'>, path: string) {
  return readPatch(await openRepository(root), { kind }, { path, oldPath: path, status: 'modified' });
}

test.each<[Operation, string]>([
  [{ kind: 'merge', source: 'main' }, "Merge branch 'main' into feature"],
  [{ kind: 'cherry-pick', commits: ['main'] }, 'on main'],
  [{ kind: 'revert', commits: ['HEAD', 'HEAD~'] }, 'Revert "first"'],
  [{ kind: 'switch', branch: 'main' }, 'on main'],
])('%j works on a dirty tree and gives it back', async (operation, subject) => {
  const { project } = diverge(sandbox.repository('project', '--object-format=sha256'));
  makeDirty(project);
  const [before, status] = [stateOf(project), project.git('status', '--short')];
  const { preview } = await run(project, operation);
  expect([subjects(project)[0], project.git('status', '--short')]).toEqual([subject, status]);
  expect(project.git('rev-parse', 'HEAD^{tree}')).toBe(preview.resultTree);
  await undoLast(project);
  expect(stateOf(project)).toEqual(before);
});

test('a reset names the commits that become unreachable, and those already pushed', async () => {
  const { project, first, second } = diverge(sandbox.repository());
  project.git('update-ref', 'refs/remotes/origin/feature', first);
  project.write({ 'gitmanager.yaml': 'protectedBranches: [feature]\n' });
  const { preview } = await propose(project, { kind: 'reset', mode: 'soft', target: 'HEAD~2' });
  expect(preview).toMatchObject({
    droppedCommits: [second],
    publishedCommits: [first],
    filesAtRisk: [],
    warnings: ['feature is a protected branch in gitmanager.yaml.'],
  });
  expect(preview.commits[second]?.subject).toBe('second');
});

test('a graph that is cut short still ends at the commit that both sides share', async () => {
  const project = sandbox.repository();
  const commit = 'commit refs/heads/main\ncommitter T <t@example.test> 1700000000 +0000\ndata 0\n\n';
  project.gitBytes(['fast-import', '--quiet'], commit.repeat(100));
  const { graph, droppedCommits } = (
    await propose(project, { kind: 'reset', mode: 'soft', target: 'HEAD~90' })
  ).preview;
  const id = project.git('rev-parse', 'HEAD~90');
  expect(graph).toMatchObject({ truncated: true, after: [{ id, refs: ['main'] }] });
  expect([graph.now.at(-1)?.id, droppedCommits.length]).toEqual([id, 90]);
});

test('reverting a merge asks which parent', async () => {
  const { project } = diverge(sandbox.repository());
  project.git('merge', 'main');
  await expect(propose(project, { kind: 'revert', commits: ['HEAD'] })).rejects.toThrow(
    /1: \w+ second; 2: \w+ on main/,
  );
  await run(project, { kind: 'revert', commits: ['HEAD'], mainline: 2 });
  expect(project.git('diff', 'main', 'HEAD')).toBe('');
});

test('an unmerged branch is deleted, and comes back with its upstream', async () => {
  const { project, main } = diverge(sandbox.repository());
  project.git('branch', '--set-upstream-to=feature', 'main');
  const before = stateOf(project);
  expect((await run(project, { kind: 'delete-branch', branch: 'main' })).preview.droppedCommits).toEqual([
    main,
  ]);
  expect(project.git('branch', '--list', 'main')).toBe('');
  await undoLast(project);
  expect(stateOf(project)).toEqual(before);
  await expect(propose(project, { kind: 'delete-branch', branch: 'feature' })).rejects.toThrow(
    'current branch',
  );
});

test.each(['origin/main', 'main'])('switching to %s creates the branch that follows it', async (branch) => {
  const project = sandbox.clone(diverge(sandbox.repository('remote')).project, 'project');
  const before = stateOf(project);
  await run(project, { kind: 'switch', branch });
  expect(project.git('rev-parse', '--abbrev-ref', 'HEAD', '@{upstream}')).toBe('main\norigin/main');
  await undoLast(project);
  expect([stateOf(project), project.read('.git/config').includes('"main"')]).toEqual([before, false]);
});

test('a switch can stash the changes, and one that leaves detached commits names them', async () => {
  const { project } = diverge(sandbox.repository());
  project.git('switch', '--detach');
  const loose = project.commit('loose');
  makeDirty(project);
  const before = stateOf(project);
  const { preview } = await run(project, { kind: 'switch', branch: 'main', changes: 'stash' });
  expect(preview).toMatchObject({ droppedCommits: [loose], filesAtRisk: [] });
  expect([project.git('status', '--short'), project.git('show', 'stash^3:untracked.txt')]).toEqual([
    '',
    'untracked',
  ]);
  await undoLast(project);
  expect(stateOf(project)).toEqual(before);
});

test('a discard can keep what is staged, or take only some lines', async () => {
  const { project } = diverge(sandbox.repository());
  makeDirty(project);
  const before = stateOf(
    project.write({ 'shared.txt': twentyLines({ 2: 'keep', 10: 'feature', 18: 'discard' }) }),
  );
  await run(project, { kind: 'discard', paths: ['notes.txt'], keepStaged: true });
  const { version } = await patchOf(project.root, 'unstaged', 'shared.txt');
  await run(project, {
    kind: 'discard',
    paths: ['shared.txt'],
    lines: { path: 'shared.txt', version, removed: [18], added: [18] },
  });
  expect([project.read('notes.txt'), project.read('shared.txt')]).toEqual([
    'staged\n',
    twentyLines({ 2: 'keep', 10: 'feature' }),
  ]);
  await undoLast(project);
  await undoLast(project);
  expect(stateOf(project)).toEqual(before);
});

test.each(['../outside', '.git/config', '.GIT/config', '/etc/passwd'])(
  '%s cannot be discarded',
  async (path) => {
    await expect(propose(sandbox.repository(), { kind: 'discard', paths: [path] })).rejects.toMatchObject({
      code: 'path_refused',
    });
  },
);

test('work is split into commits by hunk and by path, and the rest stays as it was', async () => {
  const { project } = diverge(sandbox.repository());
  makeDirty(project);
  const before = stateOf(
    project.write({ 'shared.txt': twentyLines({ 1: 'top', 10: 'middle', 20: 'bottom' }) }),
  );
  const patch = await patchOf(project.root, 'uncommitted', 'shared.txt');
  const [top = '', , bottom = ''] = patch.hunks.map((hunk) => hunkId('shared.txt', patch, hunk));
  const commits = [
    { message: 'bottom', hunks: [bottom] },
    { message: '#1 top', hunks: [top], paths: ['untracked.txt'] },
  ];

  const { preview } = await run(project, { kind: 'commit', commits });

  expect(subjects(project, '-2')).toEqual(['#1 top', 'bottom']);
  expect(project.git('show', 'HEAD~:shared.txt')).toBe(
    twentyLines({ 10: 'feature', 20: 'bottom' }).trimEnd(),
  );
  expect(project.git('rev-parse', 'HEAD^{tree}')).toBe(preview.resultTree);
  expect(project.git('status', '--short')).toBe('A  added.txt\nMM notes.txt\n M shared.txt');
  await undoLast(project);
  expect(stateOf(project)).toEqual(before);
});

test.each<[string, Operation]>([
  ['pre-rebase', { kind: 'rebase', onto: 'main' }],
  ['pre-merge-commit', { kind: 'merge', source: 'main' }],
  ['pre-commit', { kind: 'commit', commits: [{ message: 'all', paths: ['.'] }] }],
])('a failing %s hook is named beforehand, and everything is put back', async (hook, operation) => {
  const { project } = diverge(sandbox.repository());
  makeDirty(project);
  project.script(`.git/hooks/${hook}`, 'echo "not today" >&2; exit 1');
  const before = stateOf(project);
  const plan = await propose(project, operation);
  expect(plan.preview.unforeseen.join()).toContain(hook);
  await expect(approve(project, plan)).rejects.toMatchObject({
    message: expect.stringContaining('hook'),
    output: expect.stringContaining('not today'),
  });
  expect([stateOf(project), project.has('.git/MERGE_HEAD')]).toEqual([before, false]);
  expect((await getPlan(await openRepository(project.root), plan.id)).state).toBe('failed');
});

test('a reset to a commit whose content is missing names the file, and everything is put back', async () => {
  const { project } = diverge(sandbox.repository());
  makeDirty(project);
  const blob = project.git('rev-parse', 'main:shared.txt');
  const before = stateOf(project.write({ [`.git/objects/${blob.slice(0, 2)}/${blob.slice(2)}`]: null }));
  await expect(run(project, { kind: 'reset', mode: 'hard', target: 'main' })).rejects.toThrow(
    'lacks the content of shared.txt',
  );
  expect(stateOf(project)).toEqual(before);
});

test('a merge driver that is not trusted does not run in a rehearsal', async () => {
  const { project } = diverge(sandbox.repository());
  project.write({ '.git/info/attributes': '* merge=own\n' }).git('config', 'merge.own.driver', 'touch ran');
  const plan = await propose(project, { kind: 'rebase', onto: 'main' });
  expect(plan.preview.unforeseen.join()).toContain('not trusted');
  await expect(approve(project, plan)).rejects.toMatchObject({ code: 'untrusted' });
  expect(project.has('ran')).toBe(false);
});

test('a sparse checkout stays sparse through a rebase and its undo', async () => {
  const { project } = diverge(sandbox.repository());
  project.git('switch', '--quiet', 'main');
  project.commit('outside the cone', { 'far/away.txt': 'far' });
  project.git('switch', '--quiet', 'feature');
  project.commit('also outside', { 'far/mine.txt': 'mine' });
  project.git('sparse-checkout', 'set', 'near');
  makeDirty(project);
  const before = stateOf(project);
  await run(project, { kind: 'rebase', onto: 'main' });
  expect(project.has('far')).toBe(false);
  await undoLast(project);
  expect(stateOf(project)).toEqual(before);
});
