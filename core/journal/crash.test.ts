import { cpSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { crashes, start } from '../../testing/crashes';
import { sandbox } from '../../testing/isolate';
import { twentyLines } from '../../testing/lines';
import { approve, diverge, makeDirty, propose, run, stateOf, undoLast } from '../../testing/plans';
import type { TestRepository } from '../../testing/sandbox';
import { recover } from '../plans/recovery';
import type { Operation } from '../schemas/operation';
import { openRepository } from '../settings/trust';
import { readJournal } from './timeline';

function dirtyProject() {
  const { project } = diverge(sandbox.repository('project', '--template='));
  sandbox.repository('remote', '--bare');
  project.git('remote', 'add', 'origin', '../remote');
  project.git('config', 'remote.pushDefault', 'origin');
  project.git('branch', '--set-upstream-to=main');
  project.write({ stashed: 'stashed' }).git('stash', '--include-untracked');
  makeDirty(project);
  return project.write({ 'shared.txt': twentyLines({ 10: 'feature', 20: 'mine' }) });
}

/** Commit ids differ from run to run; everything else must not. */
function contentOf(project: TestRepository) {
  const { index, files } = stateOf(project);
  return { index, files, history: project.git('log', '--branches', '--format=%T %s').split('\n').sort() };
}

const operations: Operation[] = [
  { kind: 'reset', mode: 'hard', target: 'HEAD~2' },
  { kind: 'rebase', onto: 'main' },
  { kind: 'revert', commits: ['HEAD'] },
  { kind: 'cherry-pick', commits: ['main'] },
  { kind: 'merge', source: 'main' },
  { kind: 'sync', strategy: 'rebase' },
  { kind: 'push' },
  { kind: 'switch', branch: 'main' },
  { kind: 'delete-branch', branch: 'main' },
  { kind: 'discard', paths: ['.'] },
  { kind: 'drop-stash', stash: 0 },
  {
    kind: 'commit',
    commits: [
      { message: 'one', paths: ['notes.txt'] },
      { message: 'two', paths: ['.'] },
    ],
  },
];

describe.skipIf(process.platform === 'win32')('nothing is lost', { timeout: 300_000 }, () => {
  test.each(operations)('when killed during $kind', async (operation) => {
    const original = dirtyProject();
    const [before, plan] = [stateOf(original), await propose(original, operation)];
    const finished = sandbox.folder('finished');
    cpSync(original.root, finished.root, { recursive: true });
    if (operation.kind !== 'push') await approve(finished, plan);
    const after = contentOf(finished);

    let count = 0;
    for await (const { project, repository, step, interrupted } of crashes(
      original,
      ['plan', 'approve', plan.id],
      operations.indexOf(operation) % 4,
    )) {
      if (interrupted && count % 2 === 1) {
        await recover(repository, interrupted, 'finish');
        expect(contentOf(project), `finishing after step ${step}`).toEqual(after);
        if (operation.kind !== 'push') await undoLast(project);
      } else if (interrupted) await recover(repository, interrupted, 'go-back');
      expect(stateOf(project), `after step ${step}`).toEqual(before);
      expect(project.git('fsck', '--no-dangling') + project.git('status')).not.toMatch(
        /in progress|currently|missing|merging/,
      );
      count++;
    }
    expect(count).toBeGreaterThan(0);
  });

  test('when killed during an undo', async () => {
    const original = dirtyProject();
    const before = stateOf(original);
    await run(original, { kind: 'switch', branch: 'main', changes: 'stash' });
    for await (const { project, repository, step, interrupted } of crashes(original, ['undo'], 3)) {
      await (interrupted ? recover(repository, interrupted, 'finish') : undoLast(project));
      expect(stateOf(project), `after step ${step}`).toEqual(before);
    }
  });

  test('when Git is killed too, half-way through a checkout, and leaves its lock', async () => {
    const project = dirtyProject();
    project.write({ '.git/info/attributes': 'first.txt filter=kill\n' });
    project.git('config', '--global', 'filter.kill.smudge', 'test -z "$DIE" || kill -9 0; cat');
    const [before, plan] = [stateOf(project), await propose(project, { kind: 'rebase', onto: 'main' })];
    expect((await start(project, ['plan', 'approve', plan.id], { DIE: '1' })).signal).toBe('SIGKILL');
    expect(project.has('.git/index.lock')).toBe(true);
    expect((await readJournal(await openRepository(project.root))).entries).toMatchObject([
      { state: 'interrupted' },
    ]);
    await undoLast(project);
    expect(stateOf(project)).toEqual(before);
  });

  test('when the disk takes only part of the snapshot', async () => {
    const project = dirtyProject().write({ 'notes.txt': 'large\n'.repeat(200_000) });
    const [before, plan] = [stateOf(project), await propose(project, { kind: 'discard', paths: ['.'] })];
    const { code, stderr } = await start(project, ['plan', 'approve', plan.id], {}, 'ulimit -f 500;');
    expect([code, stateOf(project)]).toEqual([1, before]);
    expect(stderr).toContain('The snapshot could not be written');
    expect((await approve(project, plan)).state).toBe('done');
  });
});
