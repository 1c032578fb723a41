import { expect, test } from 'vitest';
import { gitmanager } from '../../testing/command-line';
import { sandbox } from '../../testing/isolate';
import { approve, diverge, makeDirty, propose, stateOf, subjects } from '../../testing/plans';
import { readJournal } from '../journal/timeline';
import { inEnglish } from '../schemas/message';
import { openRepository } from '../settings/trust';
import { callTool } from '../tools/call';
import { approvePlan } from './approve';
import { getPlan, listPlans, rehearseAgain, rejectPlan } from './queue';

test('listing and reading write nothing', async () => {
  const { project } = diverge(sandbox.repository());
  const repository = await openRepository(project.root);
  expect([await listPlans(repository), (await readJournal(repository)).entries]).toEqual([[], []]);
  expect(project.has('.git/gitmanager')).toBe(false);
});

test('approving from three processes at once runs a plan once', async () => {
  const { project } = diverge(sandbox.repository());
  const plan = await propose(project, { kind: 'revert', commits: ['HEAD'] });
  const outside = () =>
    gitmanager(project, ['plan', 'approve', plan.id, '--yes', '--json']).then(({ json }) => json());
  const outcomes = await Promise.all([outside(), outside(), approve(project, plan)]);
  expect(outcomes.map(({ state }) => state)).toEqual(['done', 'done', 'done']);
  expect(subjects(project)).toEqual(['Revert "second"', 'second', 'first', 'base']);
});

test('a stale plan is rehearsed again, and an approval is bound to the card that was shown', async () => {
  const { project } = diverge(sandbox.repository());
  const repository = await openRepository(project.root);
  const first = await propose(project, { kind: 'rebase', onto: 'main' });
  project.write({ 'notes.txt': 'the plan does not touch this' });
  expect(await getPlan(repository, first.id)).toMatchObject({
    state: 'pending',
    preview: { carriedFiles: ['notes.txt'] },
  });
  project.git('branch', '--force', 'main', 'main~');
  expect((await getPlan(repository, first.id)).state).toBe('stale');

  const second = await rehearseAgain(repository, first.id);
  await expect(approvePlan(repository, first.id, { version: first.version })).rejects.toMatchObject({
    code: 'stale',
  });
  expect((await approvePlan(repository, first.id, { version: second.version })).state).toBe('done');
  await expect(rejectPlan(repository, first.id)).rejects.toThrow('already been approved');
});

test('a rejected plan does not run', async () => {
  const { project } = diverge(sandbox.repository());
  const plan = await propose(project, { kind: 'delete-branch', branch: 'main' });
  expect((await rejectPlan(await openRepository(project.root), plan.id)).state).toBe('rejected');
  await expect(approve(project, plan)).rejects.toThrow('no longer pending');
});

test("a plan waits for another Git command's lock, and stays pending if that does not go", async () => {
  const { project } = diverge(sandbox.repository());
  makeDirty(project);
  const [before, plan] = [stateOf(project), await propose(project, { kind: 'rebase', onto: 'main' })];
  await expect(approve(project.write({ '.git/index.lock': '' }), plan)).rejects.toMatchObject({
    code: 'busy',
  });
  expect(stateOf(project)).toEqual(before);
  expect((await approve(project.write({ '.git/index.lock': null }), plan)).state).toBe('done');
});

test('a stored card is not believed', async () => {
  const { project } = diverge(sandbox.repository());
  const repository = await openRepository(project.root);
  const { id, summary } = await propose(project, { kind: 'reset', mode: 'soft', target: 'HEAD~' });
  const file = `.git/gitmanager/plans/${id}.json`;
  const stored = JSON.parse(project.read(file));
  project.write({
    [file]: JSON.stringify({ ...stored, card: { ...stored.card, summary: 'Do nothing' } }),
    '.git/gitmanager/plans/0123456789.json': '{',
  });
  expect(inEnglish(await listPlans(repository))).toMatchObject([{ state: 'pending', summary }]);
  project.write({ [file]: project.read(file).replace('"soft"', '"hard"') });
  expect((await getPlan(repository, id)).state).toBe('stale');
  await expect(getPlan(repository, '../journal/x')).rejects.toMatchObject({ code: 'not_found' });
});

test('cancelling a plan while a hook runs puts everything back', async () => {
  const { project } = diverge(sandbox.repository());
  makeDirty(project);
  project.script('.git/hooks/prepare-commit-msg', 'echo waiting >&2; exec sleep 600');
  const before = stateOf(project);
  const plan = await propose(project, { kind: 'rebase', onto: 'main' });
  const controller = new AbortController();
  const onProgress = (text: string) => text.includes('waiting') && controller.abort();
  await expect(
    approvePlan(await openRepository(project.root), plan.id, { signal: controller.signal, onProgress }),
  ).rejects.toThrow();
  expect([stateOf(project), project.has('.git/rebase-merge')]).toEqual([before, false]);
});

test('no tool result holds file content, not even what a failed hook quoted', async () => {
  const { project } = diverge(sandbox.repository());
  const context = { repository: await openRepository(project.root), origin: 'mcp' } as const;
  project.write({ 'notes.txt': 'hunter2' }).script('.git/hooks/pre-rebase', 'echo hunter2 >&2; exit 1');
  const proposed = await callTool(
    'propose_plan',
    { operation: { kind: 'rebase', onto: 'main' }, reason: 'why' },
    context,
  );
  const [plan] = await listPlans(context.repository);
  await expect(approve(project, plan ?? { id: '' })).rejects.toThrow();
  project.script('.git/hooks/pre-rebase', 'echo "error: hunter2" >&2; exit 1');
  await expect(approve(project, await propose(project, { kind: 'rebase', onto: 'main' }))).rejects.toThrow();
  const listed = await callTool('list_plans', {}, context);
  expect(listed).toMatchObject({ plans: [{ state: 'failed' }, { state: 'failed', origin: 'mcp' }] });
  expect(JSON.stringify([proposed, listed])).not.toContain('hunter2');
});

test('from the command line a plan is proposed, shown, approved and undone', async () => {
  const { project } = diverge(sandbox.repository('项目 (副本)'));
  makeDirty(project);
  const before = stateOf(project);
  const proposal = { operation: { kind: 'reset', mode: 'hard', target: 'HEAD~' }, reason: 'Start over' };
  const { id } = (await gitmanager(project, ['tool', 'propose_plan', JSON.stringify(proposal)])).json();

  const unasked = await gitmanager(project, ['plan', 'approve', id]);
  expect([unasked.code, stateOf(project)]).toEqual([1, before]);
  expect(unasked.stderr).toMatch(
    /git reset --hard \w+.*unreachable:\n {2}\w+ second.*at risk:\n {2}added.txt/s,
  );
  expect((await gitmanager(project, ['plan', 'approve', id, '--yes'])).stdout).toContain('done');
  expect(subjects(project)).toEqual(['first', 'base']);
  expect((await gitmanager(project, ['journal', 'take', id, 'added.txt', '--print'])).stdout).toBe('added\n');
  expect((await gitmanager(project, ['undo', '--yes'])).code).toBe(0);
  expect(stateOf(project)).toEqual(before);
  expect((await gitmanager(project, ['journal'])).stdout).toMatch(
    /done +Undo: Reset feature.*\n.*undone +Reset feature/,
  );
});
