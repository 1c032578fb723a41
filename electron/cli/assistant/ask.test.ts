import { expect, test } from 'vitest';
import { writeSetting } from '../../../core/settings/settings';
import { smallProject, startModel } from '../../../testing/assistant';
import { gitmanager } from '../../../testing/command-line';

test('ask gives the answer, each citation with its verdict, and the trace', async () => {
  const model = await startModel();
  const answer = { text: 'Here src/auth.ts:1, and there src/other.ts:1.' };
  model.will({ calls: [['search_code', { query: 'LoginService' }]] }, answer, answer);
  const { code, json } = await gitmanager(smallProject(), ['ask', 'Where?', '--json'], { env: model.env });
  expect(code).toBe(0);
  expect(json()).toMatchObject({
    answer: expect.stringContaining('Here [auth.ts:1]('),
    citations: [
      { uri: expect.stringMatching(/src\/auth.ts\?lines=1-1&sha256=\w{64}&anchor=/), verified: true },
      { uri: expect.stringContaining('/src/other.ts?'), verified: false },
    ],
    trace: expect.arrayContaining([
      { tool: 'get_status', arguments: {}, state: 'done', byApp: true },
      { tool: 'search_code', arguments: { query: 'LoginService' }, state: 'done' },
    ]),
  });
});

test('only the answer goes to standard output, it cannot drive the terminal, and a broken one is kept', async () => {
  const model = await startModel();
  model.will({ calls: [['get_status', {}]] }, { text: 'Half \u001b[2J an answer', end: 'overloaded' });
  const { code, stdout, stderr } = await gitmanager(smallProject(), ['ask', 'Why?'], { env: model.env });
  expect({ code, stdout }).toEqual({ code: 1, stdout: 'Half \uFFFD[2J an answer\n' });
  expect(stderr).toMatch(/get_status.*Overloaded.*broke off/s);
});

test('an answer that breaks off is in the JSON, beside the failure', async () => {
  const model = (await startModel()).will({ text: 'Half an answer', end: 'overloaded' });
  const { code, json } = await gitmanager(smallProject(), ['ask', 'Why?', '--json'], { env: model.env });
  expect([code, json().error.code, json().answer]).toEqual([1, 'model_unavailable', 'Half an answer']);
});

test('with no model, explain answers from Git and ask says how to connect one', async () => {
  const project = smallProject();
  project.commit('Second', { 'b.ts': 'function second() {\n}\n' });
  project.commit('Third', { 'c.ts': 'function third() {\n}\n' });

  const { answer, citations } = (await gitmanager(project, ['explain', 'HEAD~2..', '--json'])).json();
  expect(answer).toMatch(/^Written without a model.*`second`.*`third`/s);
  expect(citations).toMatchObject([{ verified: true }, { verified: true }]);
  expect(await gitmanager(project, ['ask', 'Why?'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('GITMANAGER_BASE_URL'),
  });
  expect(await gitmanager(project, ['explain', 'nowhere'])).toMatchObject({ code: 1, stdout: '' });
});

test('an endpoint from the settings gets nothing until it is allowed, nor after that is revoked', async () => {
  const [project, model] = [smallProject(), await startModel()];
  writeSetting(null, 'assistant.baseUrl', model.url);
  writeSetting(null, 'assistant.model', 'scripted');
  const explain = async () => (await gitmanager(project, ['explain', '--json'])).json();
  expect((await explain()).error.code).toBe('consent_required');

  await gitmanager(project, ['model', 'allow', '--yes']);
  model.will({ text: 'It adds a login.' });
  expect((await explain()).answer).toBe('It adds a login.');
  expect(model.requests[0].messages[1].content).toContain(project.git('rev-parse', 'HEAD'));

  await gitmanager(project, ['model', 'revoke']);
  expect((await explain()).error.code).toBe('consent_required');
  expect(model.requests).toHaveLength(1);
});

test('ask starts with what is mentioned, and with no model gives matches that say what they are', async () => {
  const [project, model] = [smallProject(), await startModel()];
  model.will({ text: 'Teapots README.md:3' });
  const asked = await gitmanager(project, ['ask', '@README.md说了什么？', '--json'], { env: model.env });
  expect(model.requests[0].messages[1].content).toContain('Sells teapots.');
  expect(asked.json()).toMatchObject({ citations: [{ verified: true }] });
  expect(asked.json().trace.at(-1)).toMatchObject({ tool: 'read_file', byApp: true });

  const { code, stdout } = await gitmanager(project, ['ask', '登录在哪里？', '--no-model'], {
    env: model.env,
  });
  expect([code, model.requests.length]).toEqual([0, 1]);
  expect(stdout).toMatch(/^Written without a model.*\[auth\.ts:1[-\d]*\]\(gitmanager-source:.*LoginService/s);
});
