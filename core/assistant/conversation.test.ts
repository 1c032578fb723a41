import { expect, test, vi } from 'vitest';
import { startConversation } from '../../testing/assistant';
import { refusalCodeIn } from '../../testing/scripted-model';
import { writeSetting } from '../settings/settings';

const readAuth = { calls: [['read_file', { path: 'src/auth.ts' }]] as [string, object][] };

test('asked to introduce the project, it has the file count, directories, manifests and a cited README', async () => {
  const { model, ask } = await startConversation();
  model.will({ calls: [['get_project_overview', {}]] }, { text: 'A teapot shop README.md:1-3.' });

  const answer = await ask('Introduce this project');

  const [overview] = model.requests[1].results;
  for (const part of ['fileCount: 3', 'directories: [src', 'manifests: [package.json]', '3|Sells teapots.'])
    expect(overview).toContain(part);
  expect(answer.citations).toEqual([
    { uri: expect.stringContaining('/README.md?lines=1-3'), verified: true },
  ]);
  expect(answer.trace).toEqual([{ tool: 'get_project_overview', arguments: {}, state: 'done' }]);
});

test('lines of a file that was read only in part are verified only within that part', async () => {
  const { model, ask } = await startConversation();
  model.will(
    { calls: [['read_file', { path: 'src/auth.ts', startLine: 2, endLine: 3 }]] },
    { text: 'See src/auth.ts:3 and src/auth.ts:2-5.' },
    { text: 'Still auth.ts:3 and auth.ts:2-5.' },
  );
  expect((await ask()).citations.map(({ verified }) => verified)).toEqual([true, false]);
});

test('each request extends the one before, and the system prompt says nothing of the repository', async () => {
  const { model, project, ask } = await startConversation();
  model.will(readAuth, { text: 'First.' }, { text: 'Second src/auth.ts:1-5.' });

  await ask('One?');
  project.commit('Change everything', { 'new.txt': 'new\n' });
  const second = await ask('Two?');

  const [first, middle, last] = model.requests.map(({ messages }) => messages);
  expect(middle.slice(0, first.length)).toEqual(first);
  expect(last.slice(0, middle.length)).toEqual(middle);
  expect(last.map(({ role }) => role)).toEqual(['system', 'user', 'assistant', 'tool', 'assistant', 'user']);
  expect(first[0].content).not.toContain(project.root);
  expect(second.citations).toMatchObject([{ verified: true }]);
});

test('a refused, unknown or malformed call goes back to the model, and the turn goes on', async () => {
  const { model, ask } = await startConversation();
  model.will(
    {
      calls: [
        ['read_file', { path: '../outside' }],
        ['approve_plan', {}],
        ['read_file', '{"path": '],
      ],
    },
    { text: 'I could not read it.' },
  );
  const { trace, failure } = await ask();
  const codes = ['path_refused', 'not_found', 'invalid_argument'];
  expect(model.requests[1].results.map(refusalCodeIn)).toEqual(codes);
  expect(trace.map(({ error }) => error?.code)).toEqual(codes);
  expect(failure).toBeNull();
});

test('a proposed plan is queued and handed to the answer, and nothing runs', async () => {
  const { model, project, ask } = await startConversation();
  const head = project.commit('Second', { 'b.txt': 'b\n' });
  const operation = { kind: 'reset', target: 'HEAD~1', mode: 'hard' };
  model.will({ calls: [['propose_plan', { operation, reason: 'Asked for' }]] }, { text: 'Approve it.' });
  const { plans } = await ask();
  expect(model.requests[1].results[0]).toMatch(new RegExp(`^id: ${plans[0]}; .*state: pending`));
  expect(project.git('rev-parse', 'HEAD')).toBe(head);
});

test('when the steps run out, the model is made to answer', async () => {
  const { model, ask } = await startConversation();
  writeSetting(null, 'assistant.maxSteps', 2);
  model.will(readAuth, readAuth, { text: 'So far, a login service.' });
  const answer = await ask();
  expect(model.requests.map(({ toolChoice }) => toolChoice)).toEqual(['auto', 'auto', 'none']);
  expect(answer).toMatchObject({
    text: 'So far, a login service.',
    notices: [expect.stringContaining('steps')],
  });
});

test('a model that calls tools past the budget is not obeyed, and can be asked to go on', async () => {
  const { model, ask } = await startConversation();
  writeSetting(null, 'assistant.maxSteps', 1);
  model.will(readAuth, readAuth, { text: 'Going on.' });
  const answer = await ask();
  expect(answer).toMatchObject({ failure: null, notices: [expect.stringContaining('steps')] });
  expect(answer.trace).toHaveLength(1);
  expect(await ask('Go on')).toMatchObject({ text: 'Going on.', failure: null });
});

test('once sharing is off, nothing that was read or quoted is sent again', async () => {
  const { model, repository, ask } = await startConversation();
  model.will(readAuth, { text: 'It is LoginService.' }, readAuth, { text: 'I cannot read it.' });
  await ask();
  expect(model.requests[1].body).toContain('LoginService');

  writeSetting(repository, 'sharing.content', false);
  const answer = await ask('And now?');

  for (const { body } of model.requests.slice(2)) expect(body).not.toContain('LoginService');
  expect(model.requests[3].results.map(refusalCodeIn)).toEqual(['sharing_disabled']);
  expect(answer.notices).toEqual([expect.stringContaining('not sent again')]);
});

test('sharing turned off in the middle of a turn holds from its next request', async () => {
  const { model, repository, ask } = await startConversation();
  const turnOff = () => {
    writeSetting(repository, 'sharing.content', false);
    return { calls: [['get_status', {}]] as [string, object][] };
  };
  model.will(readAuth, turnOff, { text: 'Done.' });
  await ask();
  expect(model.requests.map(({ body }) => body.includes('LoginService'))).toEqual([false, true, false]);
});

test('a request that was waiting out a rate limit is dropped when sharing is turned off', async () => {
  const { model, repository, ask } = await startConversation();
  model.will(readAuth, () => {
    writeSetting(repository, 'sharing.content', false);
    return { status: 429, headers: { 'retry-after': '0' } };
  });
  expect((await ask()).failure?.code).toBe('sharing_disabled');
  expect(model.requests).toHaveLength(2);
});

test('stopping closes the request, keeps the words so far, and leaves the conversation usable', async () => {
  const { model, ask, newWriter } = await startConversation();
  model.will({ text: 'It begins', end: 'open' }, { text: 'Next.' });
  const [writer, stopper] = [newWriter(), new AbortController()];
  const asked = ask('One?', { writer, signal: stopper.signal });
  await vi.waitUntil(() => writer.text === 'It begins', 30_000);

  stopper.abort();

  expect(await asked).toMatchObject({ text: 'It begins', failure: { code: 'cancelled' } });
  await model.requests[0].closed;
  expect(await ask('Two?')).toMatchObject({ text: 'Next.' });
  expect(model.requests[1].messages.map(({ role }) => role)).toEqual(['system', 'user', 'assistant', 'user']);
});

test("a model's thinking, and what it cites there, is no part of the answer", async () => {
  const { model, ask } = await startConversation();
  model.will(readAuth, { text: '<think>Perhaps src/auth.ts:1</think>\n\nIt has a <think> tag.' });
  const { text, citations } = await ask();
  expect([text, citations]).toEqual(['It has a <think> tag.', []]);
});
