import { expect, test } from 'vitest';
import { sandbox } from '../../../testing/isolate';
import { twentyLines } from '../../../testing/lines';
import {
  diverge,
  makeDirty,
  propose,
  run,
  runUntilPause,
  stateOf,
  subjects,
  undoLast,
} from '../../../testing/plans';
import type { Operation, RebaseStep } from '../../schemas/operation';
import { openRepository } from '../../settings/trust';
import { listRebaseRows } from '../rebase-steps';
import { resumePlan } from '../resume';

function series(...names: string[]) {
  const project = sandbox.repository();
  const onto = project.commit('base', { base: 'base' });
  const ids = names.map((name) => project.commit(name, { [name.replace(/\W/g, '')]: name }));
  const step = (index: number, action: RebaseStep['action'], message?: string) => ({
    commit: ids[index] ?? '',
    action,
    message,
  });
  return { project, onto, ids, step };
}

test('the card shows the graph now and after, and the rehearsal touches nothing', async () => {
  const { project, base, first, second } = diverge(sandbox.repository());
  project.git('update-ref', 'refs/remotes/origin/feature', first);
  makeDirty(project);
  const before = { ...stateOf(project), all: project.git('for-each-ref') };

  const { preview } = await propose(project, { kind: 'rebase', onto: 'main' });

  expect({ ...stateOf(project), all: project.git('for-each-ref') }).toEqual(before);
  expect(preview).toMatchObject({
    droppedCommits: [],
    rewrittenCommits: [second, first],
    publishedCommits: [first],
    carriedFiles: ['added.txt', 'notes.txt'],
  });
  const drawn = (side: 'now' | 'after') =>
    preview.graph[side].map(({ subject, fate, refs }) => `${subject} ${fate} ${refs}`);
  expect(drawn('now')).toEqual([
    'second rewritten feature',
    'first rewritten origin/feature',
    'on main kept main',
    'base kept ',
  ]);
  expect(drawn('after')).toEqual(['second new feature', 'first new ', 'on main kept main', 'base kept ']);
  expect(preview.graph.after.at(-1)?.id).toBe(base);
  expect(project.git('diff', '--name-only', preview.diff?.from ?? '', preview.diff?.to ?? '')).toBe(
    'shared.txt',
  );
});

test('steps reorder, reword, squash, fix up and drop', async () => {
  const { project, onto, ids, step } = series('a', 'b', 'c', 'd', 'e', 'f');
  const message = "#12 It's $(reworded)\n\n; with a body";
  const steps = [
    step(1, 'reword', message),
    step(0, 'pick'),
    step(2, 'squash'),
    step(4, 'fixup'),
    step(3, 'drop'),
  ];
  const { preview } = await run(project, { kind: 'rebase', onto, steps });
  expect(project.git('log', '--format=%B|', `${onto}..`)).toBe(`f\n|\na\n\nc\n|\n${message}\n|`);
  expect(preview.droppedCommits).toEqual([ids[3]]);
  expect(project.git('rev-parse', 'HEAD^{tree}')).toBe(preview.resultTree);
});

test('autosquash folds fixup!, squash! and amend! commits into their targets', async () => {
  const { project, onto } = series(
    'one',
    'two',
    'fixup! one',
    'amend! two\n\nTwo, better',
    'squash! one\n\nMore',
  );
  const rows = await listRebaseRows(await openRepository(project.root), { onto, autosquash: true });
  expect(rows.map(({ action, details }) => `${action} ${details.subject}`)).toEqual([
    'pick one',
    'fixup fixup! one',
    'squash squash! one',
    'pick two',
    'squash amend! two',
  ]);
  await run(project, { kind: 'rebase', onto, autosquash: true });
  expect(project.git('log', '--format=%B|', `${onto}..`)).toBe('Two, better\n|\none\n\nMore\n|');
});

test('a fixup never amends the target when its own commit is upstream already', async () => {
  const { project, onto, ids, step } = series('a', 'b');
  project.git('switch', '--quiet', '--create', 'upstream', onto);
  const upstream = project.commit('the same change', { a: 'a', other: 'other' });
  project.git('switch', '--quiet', 'main');
  await run(project, { kind: 'rebase', onto: 'upstream', steps: [step(0, 'pick'), step(1, 'fixup')] });
  expect(project.git('rev-parse', 'HEAD~')).toBe(upstream);
  expect(project.git('rev-parse', 'HEAD')).not.toBe(ids[1]);
});

test('merges and stacked branches survive, a backup at the tip stays, and undo moves them all back', async () => {
  const { project, first } = diverge(sandbox.repository());
  project.git('branch', 'stacked', first);
  project.git('switch', '--quiet', '--create', 'side', first);
  project.commit('side', { side: 'side' });
  project.git('switch', '--quiet', 'feature');
  project.git('merge', '--no-ff', '--message=merge side', 'side');
  const tip = project.commit('last', { last: 'last' });
  project.git('branch', 'backup');
  const before = stateOf(project);

  const { preview } = await run(project, { kind: 'rebase', onto: 'main' });

  expect(project.git('rev-parse', 'HEAD^{tree}')).toBe(preview.resultTree);
  expect(project.git('rev-parse', 'HEAD~^2')).toBe(project.git('rev-parse', 'side'));
  expect(subjects(project, 'side')).toEqual(['side', 'first', 'on main', 'base']);
  expect(subjects(project, 'stacked')).toEqual(['first', 'on main', 'base']);
  expect(project.git('rev-parse', 'backup')).toBe(tip);
  await undoLast(project);
  expect(stateOf(project)).toEqual(before);
});

test('an edit step pauses, and undo takes back what was amended during the pause', async () => {
  const { project, onto, ids, step } = series('a', 'b');
  const before = stateOf(project.write({ a: 'uncommitted' }));
  const plan = await runUntilPause(project, {
    kind: 'rebase',
    onto,
    steps: [step(0, 'edit'), step(1, 'reword', 'new b')],
  });
  expect(plan).toMatchObject({ state: 'paused', stop: { reason: 'edit', commit: ids[0] } });
  project.write({ base: 'amended' }).git('add', 'base');

  expect((await resumePlan(await openRepository(project.root), plan.id, 'continue')).state).toBe('done');
  expect(subjects(project)).toEqual(['new b', 'a', 'base']);
  expect([project.git('show', 'HEAD~:base'), project.read('a')]).toEqual(['amended', 'uncommitted']);
  await undoLast(project);
  expect(stateOf(project)).toEqual(before);
});

test("the rehearsal uses the target's merge attributes", async () => {
  const { project } = diverge(sandbox.repository(), { conflict: true });
  project.git('switch', '--quiet', 'main');
  project.commit('union', { '.gitattributes': 'shared.txt merge=union\n' });
  project.git('switch', '--quiet', 'feature');
  const { preview, state } = await run(project, { kind: 'rebase', onto: 'main' });
  expect([state, preview.resultTree]).toEqual(['done', project.git('rev-parse', 'HEAD^{tree}')]);
});

test('uncommitted work follows a rename, and a conflict in giving it back is foreseen', async () => {
  const { project } = diverge(sandbox.repository());
  project.git('switch', '--quiet', 'main');
  project.commit('rename', { 'notes.txt': null, 'renamed.txt': 'notes\n' });
  project.git('switch', '--quiet', 'feature');
  const before = stateOf(
    project.write({
      'notes.txt': 'notes\nmine\n',
      'shared.txt': twentyLines({ 1: 'mine', 10: 'feature' }),
    }),
  );

  const plan = await run(project, { kind: 'rebase', onto: 'main' });

  expect(plan).toMatchObject({
    state: 'done',
    conflictedWork: ['shared.txt'],
    preview: { carryConflicts: ['shared.txt'] },
  });
  expect(project.git('status', '--short')).toBe(' M renamed.txt\nUU shared.txt');
  expect(project.read('shared.txt')).toMatch(/^<{7}.*\nmain\n={7}\nmine\n>{7}/);
  await undoLast(project);
  expect(stateOf(project)).toEqual(before);
});

test('conflicts in work that is given back call the sides by name', async () => {
  const project = sandbox.repository();
  project.commit('base', { text: 'base\r\n', moved: twentyLines(), place: 'base\n' });
  project.git('switch', '--quiet', '--create', '功能/one');
  project.commit('theirs', { text: 'theirs\r\n', moved: null, place: null });
  project.commit('more', { renamed: twentyLines({ 1: 'theirs' }), 'place/inner': 'inner\n' });
  project.git('switch', '--quiet', 'main');
  project.git('config', 'merge.conflictStyle', 'diff3');
  project.write({ text: 'mine\r\n', moved: twentyLines({ 1: 'mine' }), place: 'mine\n' });
  const before = stateOf(project);

  const plan = await run(project, { kind: 'switch', branch: '功能/one' });

  const conflicts = ['place~uncommitted_work', 'renamed', 'text'];
  expect(plan).toMatchObject({ conflictedWork: conflicts, preview: { carryConflicts: conflicts } });
  expect(project.read('text')).toBe(
    '<<<<<<< 功能/one\r\ntheirs\r\n||||||| before\r\nbase\r\n=======\r\nmine\r\n>>>>>>> uncommitted work\r\n',
  );
  expect(project.read('renamed')).toContain('>>>>>>> uncommitted work:moved\n');
  expect(project.read('place~uncommitted_work')).toBe('mine\n');
  await undoLast(project);
  expect(stateOf(project)).toEqual(before);
});

test('steps that make no sense are refused with the reason', async () => {
  const { project, onto, step } = series('a', 'b');
  const refused = (steps: RebaseStep[]) => expect(propose(project, { kind: 'rebase', onto, steps })).rejects;
  await refused([step(0, 'squash')]).toThrow('no commit before it');
  await refused([step(0, 'pick'), step(0, 'drop')]).toThrow('twice');
  await refused([step(1, 'reword')]).toThrow('no message');
  await refused([{ commit: onto, action: 'drop' }]).toThrow('not among the commits');
  await refused([{ commit: '--output=x', action: 'drop' }]).toThrow('not a revision');
});

test.each<[string, [number, RebaseStep['action'], string?][], string[]]>([
  ['left as it is', [], ['c', 'b', 'a']],
  ['reworded', [[0, 'reword', 'new']], ['c', 'b', 'new']],
  ['squashed into', [[1, 'squash', 'both']], ['c', 'both']],
  [
    'moved',
    [
      [1, 'pick'],
      [0, 'pick'],
    ],
    ['c', 'a', 'b'],
  ],
  ['dropped', [[0, 'drop']], ['c', 'b']],
])('the root commit is %s', async (_, wanted, expected) => {
  const project = sandbox.repository();
  const ids = ['a', 'b', 'c'].map((name) => project.commit(name, { [name]: name }));
  const before = stateOf(project.write({ c: 'edited' }));
  const steps = wanted.map(([index, action, message]) => ({ commit: ids[index] ?? '', action, message }));

  const { state, preview } = await run(project, { kind: 'rebase', onto: null, steps });

  expect([state, subjects(project), project.read('c')]).toEqual(['done', expected, 'edited']);
  expect(project.git('rev-parse', 'HEAD^{tree}')).toBe(preview.resultTree);
  expect(project.git('rev-parse', 'HEAD') === ids[2]).toBe(steps.length === 0);
  await undoLast(project);
  expect(stateOf(project)).toEqual(before);
});

test('a rebase from the root keeps merges, and the root of a history that was merged in', async () => {
  const { project, onto } = series('a');
  project.git('switch', '--quiet', '--orphan', 'other');
  const other = project.commit('other', { other: 'other' });
  project.git('switch', '--quiet', 'main');
  project.git('merge', '--allow-unrelated-histories', '--message=merge', 'other');
  const reword = (commit: string, message: string) =>
    run(project, { kind: 'rebase', onto: null, steps: [{ commit, action: 'reword', message }] });
  await reword(onto, 'first');
  expect([subjects(project, 'HEAD^'), project.git('rev-parse', 'HEAD^2')]).toEqual([['a', 'first'], other]);
  await reword(other, 'second');
  expect([subjects(project, 'HEAD^'), subjects(project, 'HEAD^2')]).toEqual([['a', 'first'], ['second']]);
});

test('a rebase from the root stops to edit it, and aborting puts all back', async () => {
  const { project, onto } = series('a');
  const before = stateOf(project);
  const plan = await runUntilPause(project, {
    kind: 'rebase',
    onto: null,
    steps: [{ commit: onto, action: 'edit' }],
  });
  expect([plan.stop?.reason, subjects(project)]).toEqual(['edit', ['base']]);
  await resumePlan(await openRepository(project.root), plan.id, 'abort');
  expect(stateOf(project)).toEqual(before);
});

test('a rebase from the root must leave a true root commit', async () => {
  const { project, onto } = series();
  const drop: Operation = { kind: 'rebase', onto: null, steps: [{ commit: onto, action: 'drop' }] };
  await expect(propose(project, drop)).rejects.toThrow('no root commit');
  project.commit('change', { base: 'changed' });
  await expect(propose(project, drop)).rejects.toThrow('cannot be the root commit');
  const shallow = sandbox.clone(project, 'shallow', '--depth=1', '--no-local');
  await expect(propose(shallow, { kind: 'rebase', onto: null })).rejects.toThrow('shallow');
});
