import { expect, test } from 'vitest';
import { outcomeOf } from '../../../testing/differential/plain-git';
import { diverged } from '../../../testing/diverged';
import { sandbox } from '../../../testing/isolate';
import { twentyLines } from '../../../testing/lines';
import { diverge, propose, run, runUntilPause, stateOf, subjects } from '../../../testing/plans';
import type { TestRepository } from '../../../testing/sandbox';
import { requireSupportedGit } from '../../git/version';
import type { Operation } from '../../schemas/operation';
import { openRepository } from '../../settings/trust';
import { resumePlan } from '../resume';

const mergeMain: Operation = { kind: 'merge', source: 'main' };

function configured(project: TestRepository, settings: Record<string, string>) {
  for (const [key, value] of Object.entries(settings)) project.git('config', key, value);
  return project;
}

function conflicting(settings: Record<string, string>) {
  return configured(diverge(sandbox.repository(), { conflict: true }).project, settings);
}

function rewording(message: string): Operation {
  return { kind: 'rebase', onto: 'HEAD~', steps: [{ commit: 'HEAD', action: 'reword', message }] };
}

test.each([
  ['branch.feature.mergeOptions', '-Xtheirs', 'main', /has -Xtheirs, so main wins .*: shared\.txt/],
  ['pull.twohead', 'ours', 'feature', /pull\.twohead .* none of the changes of main/],
])(
  'under %s=%s the card has the result, and says which side is lost',
  async (key, value, winner, warning) => {
    const project = conflicting({ [key]: value });
    const { state, preview } = await run(project, mergeMain);
    expect([state, project.read('shared.txt')]).toEqual(['done', twentyLines({ 1: winner })]);
    expect(preview).toMatchObject({ ...outcomeOf(project), warnings: [expect.stringMatching(warning)] });
  },
);

test('a rebase under pull.twohead=ours lists its commits as dropped', async () => {
  const project = conflicting({ 'pull.twohead': 'ours' });
  const own = project.git('rev-list', 'main..').split('\n');
  const { preview } = await run(project, { kind: 'rebase', onto: 'main' });
  expect([preview.droppedCommits, subjects(project)]).toEqual([own, ['on main', 'base']]);
});

test.each<[string, string, Operation]>([
  ['branch.feature.mergeOptions', '--squash', mergeMain],
  ['branch.feature.mergeOptions', '--strat=ours', mergeMain],
  ['pull.twohead', 'own', { kind: 'cherry-pick', commits: ['main'] }],
  ['rebase.backend', 'apply', { kind: 'rebase', onto: 'main' }],
  ['i18n.commitEncoding', 'ISO-8859-1', rewording('中文')],
])('%s=%s is refused by name', async (key, value, operation) => {
  const refusal = await propose(conflicting({ [key]: value }), operation).catch((error) => error);
  expect(refusal.message + refusal.hint).toContain(key);
});

test('the card foresees a conflict that only the configured diff algorithm has', async () => {
  const text = (letters: string) => ({ text: [...letters, ''].join('\n') });
  const project = diverged(sandbox, { base: text('bccbbb'), main: text('babcbbb'), feature: text('bcbbb') });
  const isObeyed = (await requireSupportedGit()).atLeast(2, 47);
  configured(project, { 'diff.algorithm': 'myers' });
  const { preview } = await (isObeyed ? runUntilPause : run)(project, mergeMain);
  expect(preview).toMatchObject(outcomeOf(project));
  expect(preview.conflicts).toHaveLength(isObeyed ? 1 : 0);
});

test('under rerere.autoUpdate a known conflict pauses with its resolution staged', async () => {
  const project = conflicting({ 'rerere.enabled': 'true', 'rerere.autoUpdate': 'true' });
  project.gitStops('merge', 'main');
  project.commit('merged', { 'shared.txt': twentyLines({ 1: 'both' }) });
  project.git('reset', '--hard', 'HEAD~');
  const plan = await runUntilPause(project, mergeMain);
  expect(plan).toMatchObject({ state: 'paused', stop: { paths: [] } });
  expect(plan.preview.unforeseen.join()).toContain('rerere');
  await resumePlan(await openRepository(project.root), plan.id, 'continue');
  expect(project.git('show', 'HEAD:shared.txt')).toContain('both');
});

test.each([
  [{ 'core.commentString': ';' }, 'Subject\n\n; keep me'],
  [{ 'core.commentChar': 'auto' }, '#12 Subject\n\n# keep me'],
  [{ 'i18n.commitEncoding': 'GBK' }, '改写'],
])('under %j a reworded commit has the typed message', async (settings, message) => {
  const project = conflicting(settings);
  await run(project, rewording(message));
  expect(project.git('log', '-1', '--encoding=UTF-8', '--format=%B')).toBe(message);
});

test('a commit plan obeys commit.cleanup, and says so', async () => {
  const project = conflicting({ 'commit.cleanup': 'strip' }).write({ new: 'new' });
  const commits = [{ message: 'Add\n\n# A comment', paths: ['new'] }];
  const { preview } = await run(project, { kind: 'commit', commits });
  expect([project.git('log', '-1', '--format=%B'), preview.warnings]).toEqual([
    'Add',
    [expect.stringContaining('commit.cleanup')],
  ]);
});

test.each([
  [{ 'rebase.updateRefs': 'false' }, undefined, false],
  [{ 'rebase.updateRefs': 'false' }, true, true],
  [{}, undefined, true],
])('under %j, with updateRefs %s, a branch in the range moves: %s', async (settings, updateRefs, moves) => {
  const { project, first } = diverge(sandbox.repository());
  configured(project, settings).git('branch', 'backup', first);
  const { preview } = await run(project, { kind: 'rebase', onto: 'main', updateRefs });
  expect(project.git('rev-parse', 'backup')).toBe(moves ? project.git('rev-parse', 'HEAD~') : first);
  expect(preview.warnings).toEqual([expect.stringMatching(moves ? /move .*: backup/ : /stay .*: backup/)]);
});

test('checkout.defaultRemote chooses among remotes', async () => {
  const source = diverge(sandbox.repository('remote')).project;
  const project = sandbox.clone(source, 'project');
  project.git('remote', 'add', '--fetch', 'second', source.root);
  const switching: Operation = { kind: 'switch', branch: 'main' };
  await expect(propose(project, switching)).rejects.toThrow('Several remotes');
  await run(configured(project, { 'checkout.defaultRemote': 'second' }), switching);
  expect(project.git('rev-parse', '--abbrev-ref', '@{upstream}')).toBe('second/main');
});

test.each<Operation>([
  { kind: 'reset', mode: 'hard', target: 'main' },
  { kind: 'switch', branch: 'main', changes: 'stash' },
])('%j leaves an edited skip-worktree file alone, or is refused', async (operation) => {
  const { project } = diverge(sandbox.repository());
  project.git('update-index', '--skip-worktree', 'notes.txt', 'shared.txt');
  const committed = project.read('shared.txt');
  const before = stateOf(
    project.write({ 'notes.txt': 'mine\n', 'shared.txt': 'mine\n', 'first.txt': 'edited\n' }),
  );
  await expect(propose(project, operation)).rejects.toThrow('shared.txt is marked skip-worktree');
  expect(stateOf(project)).toEqual(before);

  // Git refuses to replace a skip-worktree file whose time differs from the index's, so record the new time.
  project.write({ 'shared.txt': committed }).git('update-index', '--no-skip-worktree', 'shared.txt');
  project.git('add', 'shared.txt');
  project.git('update-index', '--skip-worktree', 'shared.txt');
  const { preview } = await run(project, operation);

  expect(preview.filesAtRisk).not.toContain('notes.txt');
  expect([project.read('notes.txt'), project.git('ls-files', '-v', 'notes.txt')]).toEqual([
    'mine\n',
    'S notes.txt',
  ]);
  expect(project.git('log', '--all', '--format=%s', '-Smine')).toBe('');
});

test("in a sparse checkout, a commit plan's hook sees no file as deleted", async () => {
  const { project } = diverge(sandbox.repository());
  project.commit('far', { 'far/away.txt': 'far' });
  project.git('sparse-checkout', 'set', 'near');
  project.script('.git/hooks/pre-commit', 'git status --short >>../seen');
  project.write({ 'notes.txt': 'edited', empty: '' });
  await run(project, { kind: 'commit', commits: [{ message: 'Edit', paths: ['notes.txt'] }] });
  expect(project.read('../seen')).toBe('M  notes.txt\n?? empty\n');
  project.git('add', '--intent-to-add', 'empty');
  await run(project, { kind: 'commit', commits: [{ message: 'Add', paths: ['empty'] }] });
  expect(project.git('show', '--name-only', '--format=')).toBe('empty');
});
