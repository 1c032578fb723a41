// Work that should cost a page, or one step, however much there is around it.
import { undo } from '../../core/journal/undo';
import { approvePlan } from '../../core/plans/approve';
import { proposePlan } from '../../core/plans/queue';
import { resultOf } from '../../core/schemas/tool';
import { openRepository } from '../../core/settings/trust';
import { callTool } from '../../core/tools/call';
import type { Sandbox, TestRepository } from '../../testing/sandbox';
import { type Figure, measureInTurns, timeInTurns } from './benchmark';

async function caller(project: TestRepository, name: string, args: object = {}) {
  const context = { repository: await openRepository(project.root), origin: 'cli' } as const;
  return { run: async () => resultOf(await callTool(name, args, context)) };
}

async function firstPageOfDiff(sandbox: Sandbox, count: number): Promise<Figure> {
  const project = sandbox.repository(`dirty-${count}`);
  const files = (text: string) =>
    Object.fromEntries(
      Array.from({ length: count }, (_, index) => [`${index % 100}/${index}.txt`, `${index} ${text}\n`]),
    );
  project.commit('Add', files('old'));
  project.write(files('changed'));
  const times = await timeInTurns(5, await caller(project, 'get_diff'), { run: () => project.git('diff') });
  return { name: `The first page of get_diff, ${count} changed files`, ...times, baseline: 'git diff' };
}

async function withPendingPlans(sandbox: Sandbox, count: number) {
  const project = sandbox.repository(`plans-${count}`);
  project.commit('Add', { 'a.txt': 'a\n' });
  project.write({ 'a.txt': 'b\n' });
  const propose = await caller(project, 'propose_plan', { operation: { kind: 'discard', paths: ['a.txt'] } });
  for (let made = 0; made < count; made++) await propose.run();
  return caller(project, 'list_plans');
}

async function droppingOldestStash(sandbox: Sandbox, count: number): Promise<Figure> {
  const project = sandbox.repository('stashes');
  project.commit('Add', { 'a.txt': 'a\n' });
  for (let made = 0; made < count; made++) project.write({ 'a.txt': `${made}\n` }).git('stash');
  const repository = await openRepository(project.root);
  const timed = (work: () => Promise<unknown>) => async () => {
    const start = performance.now();
    await work();
    return performance.now() - start;
  };
  const drop = timed(async () => {
    const operation = { kind: 'drop-stash', stash: count - 1 } as const;
    await approvePlan(repository, (await proposePlan(repository, { operation, origin: 'cli' })).id);
  });
  const times = await measureInTurns(
    3,
    drop,
    timed(() => undo(repository, { kind: 'undo' })),
    0,
  );
  return {
    name: `Undoing the drop of the oldest of ${count} stashes`,
    value: times.baselineValue,
    baseline: 'the drop',
    baselineValue: times.value,
    limit: 2,
  };
}

export async function* growing(sandbox: Sandbox): AsyncGenerator<Figure> {
  yield await firstPageOfDiff(sandbox, 3000);
  yield { ...(await firstPageOfDiff(sandbox, 30_000)), limit: 1 };
  const times = await timeInTurns(
    5,
    await withPendingPlans(sandbox, 300),
    await withPendingPlans(sandbox, 30),
  );
  yield { name: 'list_plans, 300 pending', ...times, baseline: 'with 30', limit: 1.3 };
  yield await droppingOldestStash(sandbox, 1000);
}
