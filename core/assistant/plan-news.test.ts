import { expect, test } from 'vitest';
import { startConversation } from '../../testing/assistant';
import { approve, undoLast } from '../../testing/plans';
import type { ReceivedRequest } from '../../testing/scripted-model';
import { approvePlan } from '../plans/approve';
import { rejectPlan } from '../plans/queue';
import type { Operation } from '../schemas/operation';

async function startProposing() {
  const started = await startConversation();
  const { model, ask } = started;
  const lastQuestion = ({ messages }: ReceivedRequest) => String(messages.at(-1)?.content);
  return {
    ...started,
    lastQuestion,
    async propose(operation: Operation) {
      model.will({ calls: [['propose_plan', { operation }]] }, { text: 'Proposed.' });
      return { id: (await ask('Do it')).plans[0] ?? '' };
    },
    async askIfItWorked() {
      model.will({ text: 'See.' });
      await ask('Did it work?');
      return model.requests.map(lastQuestion).at(-1);
    },
  };
}

test('the model is told each new state of its plan, once', async () => {
  const { project, repository, propose, askIfItWorked } = await startProposing();
  const tag = await propose({ kind: 'create-tag', name: 'v1' });
  expect(await askIfItWorked()).toContain(`${tag.id} "Create tag v1" is waiting for the user`);
  await approve(project, tag);
  expect(await askIfItWorked()).toContain('was approved, and ran to its end');
  expect(await askIfItWorked()).toBe('Did it work?');
  await undoLast(project);
  expect(await askIfItWorked()).toContain('undone');
  await rejectPlan(repository, (await propose({ kind: 'create-branch', name: 'b' })).id);
  expect(await askIfItWorked()).toMatch(
    /plans\.\n- \S+ "Create branch b" was rejected by the user, and has not run\.]$/,
  );
});

test('a conflict is named, and the news outlasts a request that fails', async () => {
  const { project, repository, model, ask, propose, newWriter, lastQuestion } = await startProposing();
  project.git('branch', 'other');
  project.commit('Ours', { 'README.md': 'ours\n' });
  project.git('switch', 'other');
  project.commit('Theirs', { 'README.md': 'theirs\n' });
  await approvePlan(repository, (await propose({ kind: 'merge', source: 'main' })).id);
  const writer = newWriter();
  model.will({ status: 401 }, { text: 'It stopped.' });
  await ask('Did it work?', { writer });
  const { trace } = await ask('Did it work?', { writer });
  expect(model.requests.map(lastQuestion).at(-1)).toMatch(/has paused.*conflict.*\["README\.md"]/);
  expect(trace).toMatchObject([{ tool: 'get_plan', byApp: true }]);
});
