import { describe, expect, test } from 'vitest';
import { startModel } from '../../../testing/assistant';
import { gitmanager } from '../../../testing/command-line';
import { allowEdits, create, replace } from '../../../testing/edits';
import { sandbox } from '../../../testing/isolate';
import { propose as proposeGit, stateOf } from '../../../testing/plans';
import { atTerminal } from '../../../testing/terminal';
import { verifiedBy } from '../../../testing/verification';

function projectWith(check: string) {
  const project = sandbox.repository();
  project.commit('Start', { ...verifiedBy({ test: check }), 'a.txt': 'a\n', 'b.txt': 'b\n' });
  return project;
}

test('an edit is shown, fails with its log, passes, and is taken back', async () => {
  const project = projectWith('echo checking; ! grep bad a.txt');
  const { propose } = await allowEdits(project);
  const before = stateOf(project);
  const bad = await propose([replace('a.txt', 'a', 'bad\u202E'), create('a.test.js')]);
  const { stdout: card } = await gitmanager(project, ['plan', 'show', bad.id]);
  expect(card).toMatch(
    /a\.test\.js.*\[changes tests].*-a\n\+bad<U\+202E>.*test: echo checking.*edit\/tidy-up/s,
  );
  const failed = await gitmanager(project, ['plan', 'approve', bad.id, '--yes', '--json']);
  expect([failed.code, failed.json().state, stateOf(project)]).toEqual([1, 'failed', before]);
  expect(failed.stderr).toMatch(/checking\nbad.*this check failed/s);

  const good = await propose([replace('a.txt', 'a', 'good')]);
  expect((await gitmanager(project, ['plan', 'approve', good.id, '--yes'])).stdout).toContain(
    'Result: verified.',
  );
  expect(project.read('a.txt')).toBe('good\n');
  await gitmanager(project, ['plan', 'go-back', good.id, '--yes']);
  expect(stateOf(project)).toEqual(before);
});

test('--file is refused for a Git plan, which would run whole', async () => {
  const project = projectWith('git version').write({ 'a.txt': 'mine', 'b.txt': 'mine' });
  const { id } = await proposeGit(project, { kind: 'discard', paths: ['.'] });
  const { code } = await gitmanager(project, ['plan', 'approve', id, '--yes', '--file', 'a.txt']);
  expect([code, project.read('b.txt')]).toEqual([2, 'mine']);
});

test('ask repairs and applies an edit in auto mode, and says that nobody read it', async () => {
  const project = projectWith('! grep bad a.txt');
  await allowEdits(project, { 'edits.approval': 'auto' });
  const model = await startModel();
  for (const text of ['bad', 'good']) {
    model.will(
      { calls: [['propose_edit', { summary: 'Change', edits: [replace('a.txt', 'a', text)] }]] },
      { text },
    );
  }
  const { code, stderr } = await gitmanager(project, ['ask', 'Change it'], { env: model.env });
  expect([code, project.read('a.txt')]).toEqual([0, 'good\n']);
  expect(stderr).toMatch(/modify {2}a\.txt.*nobody read it.*repair 1 of 2/s);
  expect(stderr).not.toContain('waiting');
});

describe.runIf(process.platform === 'linux')('at a terminal', () => {
  test('file mode asks about each file, and Ctrl+C during the checks leaves the edit pending', async () => {
    const project = projectWith('grep -q b b.txt || { echo SLOW | rev; sleep 600; }');
    const { propose } = await allowEdits(project, { 'edits.approval': 'file' });
    const { id } = await propose([replace('a.txt', 'a', 'A'), replace('b.txt', 'b', 'B')]);
    const before = stateOf(project);
    const question = 'Approve this file?';
    const stopped = await atTerminal(project, `plan approve ${id}`, [
      [question, 'y\n'],
      [question, 'y\n'],
      ['WOLS', '\x03'],
    ]);
    expect([stopped.code, stateOf(project)]).toEqual([1, before]);

    const { code, output } = await atTerminal(project, `plan approve ${id}`, [
      [question, 'y\n'],
      [question, 'n\n'],
    ]);
    expect([code, project.read('a.txt'), project.read('b.txt')], output).toEqual([0, 'A\n', 'b\n']);
  });
});
