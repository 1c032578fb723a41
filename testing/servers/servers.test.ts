import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { AnswerWriter } from '../../core/assistant/answer';
import { withChecksTool } from '../../core/assistant/checks-tool';
import { Conversation } from '../../core/assistant/conversation';
import { ContextFull } from '../../core/assistant/endpoint-failure';
import { requireEndpoint } from '../../core/assistant/host';
import { prepareQuestion } from '../../core/assistant/jobs/steps';
import { requestReply } from '../../core/assistant/request';
import { operationSchema } from '../../core/schemas/operation';
import { writeSetting } from '../../core/settings/settings';
import { openRepository } from '../../core/settings/trust';
import { tools } from '../../core/tools/table';
import { listModels } from '../../electron/model/health';
import { assistantHost } from '../../electron/model/host';
import { smallProject } from '../assistant';
import { alternatingTemplate, type Call, recitedAnswer, startLlamaServer, startOllama } from './start';

vi.setConfig({ testTimeout: 600_000 });

const templateFolder = process.env.GITMANAGER_TEMPLATES ?? '';
const kinds = operationSchema.options.map(({ shape }) => shape.kind.value);

/** A value for each argument that some tool requires. */
const examples: Record<string, unknown> = {
  path: 'src/auth.ts',
  paths: ['src/auth.ts'],
  pattern: '**/*.{ts,tsx}',
  query: 'check',
  question: '登录 "login"',
  rev: 'HEAD',
  symbol: 'LoginService.check',
  from: 'LoginService',
  to: 'check',
  id: 'none',
  number: 1,
  cypher: 'MATCH (s:Symbol) RETURN s.name',
  operation: { kind: 'reset', target: 'HEAD', mode: 'soft' },
  summary: 'Refuse',
  edits: [{ path: 'src/auth.ts', oldString: 'return true;\n', newString: 'return "no";\n' }],
};

/** One call of each tool, and the arguments whose schemas are unions. */
const calls: Call[] = [
  ...tools.map(({ name, input }): Call => {
    const required = Object.keys(input.shape).filter((key) => !input.shape[key].safeParse(undefined).success);
    return [name, Object.fromEntries(required.map((key) => [key, examples[key]]))];
  }),
  ['run_checks', { kind: 'test', tests: ['a.test.ts'] }],
  ['search_code', { query: 'a', include: '*.ts' }],
  ['search_code', { query: 'a', include: ['*.ts'] }],
  ...[
    { kind: 'rebase', onto: null, steps: [{ commit: 'HEAD', action: 'reword', message: 'One\n\nTwo' }] },
    { kind: 'revert', commits: ['HEAD'] },
    { kind: 'commit', commits: [{ message: 'Add', paths: ['a'] }] },
    { kind: 'drop-stash', stash: 0 },
    { kind: 'create-branch', name: 'fix', switch: true },
    { kind: 'stash', message: 'Later', paths: ['a'] },
  ].map((operation): Call => ['propose_plan', { operation }]),
];

/** `send` makes one request that offers every tool. */
async function connect(env: object, contextSize = 131_072) {
  Object.assign(process.env, env);
  const repository = await openRepository(smallProject().root);
  writeSetting(repository, 'edits.enabled', true);
  writeSetting(null, 'assistant.contextSize', contextSize);
  const host = withChecksTool(assistantHost(repository), async () => null);
  const writer = new AnswerWriter(host);
  const { signal } = new AbortController();
  const endpoint = requireEndpoint((await host.status()).endpoint);
  const request = { endpoint, host, writer, signal, hasContent: true, instructions: 'Help.' };
  const send = async () =>
    requestReply({
      ...request,
      tools: await host.listTools(),
      messages: [{ role: 'user', content: 'Go.' }],
    });
  return { repository, host, writer, signal, send };
}

async function callEveryTool(env: object) {
  const { repository, host, writer, signal } = await connect(env);
  expect(await listModels(repository)).toHaveLength(1);
  await new Conversation(host).ask({ text: 'Go.', tools: calls.map(([name]) => name) }, writer, signal);
  expect(writer.snapshot().trace.map((call) => [call.tool, call.arguments])).toEqual(calls);
  expect(writer.text).toContain(recitedAnswer);
  expect(writer.requests.map(({ status }) => status)).toEqual([200, 200]);
  expect(writer.requests[0].tokens?.input).toBeGreaterThan(1000);
  return JSON.parse(writer.requests[1].body);
}

async function post(url: string, body: object) {
  const response = await fetch(url, { method: 'POST', body: JSON.stringify(body) });
  expect(response.status, await response.clone().text()).toBe(200);
  return response.json();
}

function missingFrom(prompt: string): string[] {
  const signatures = kinds.map((kind) => `${kind}(`);
  return [...tools.map(({ name }) => name), ...signatures].filter((name) => !prompt.includes(name));
}

const grammarFault = /error parsing grammar|failed to parse grammar/i;

test('the examples are valid calls', () => {
  for (const [name, args] of calls)
    expect(tools.find((tool) => tool.name === name)?.input.safeParse(args).error, name).toBeUndefined();
});

test('Ollama returns a call of every tool, and its template and its renderers show every operation', async () => {
  const { url, env, create } = await startOllama(calls);
  const body = await callEveryTool(env);
  const render = async () =>
    (await post(`${url}/api/chat`, { ...body, stream: false, _debug_render_only: true }))._debug_info
      .rendered_template;
  expect(missingFrom(await render())).toEqual([]);
  for (const renderer of [
    'qwen3-coder',
    'qwen3.5',
    'gemma4',
    'glm-4.7',
    'nemotron-3-nano',
    'olmo3',
    'lfm2',
  ]) {
    create(`RENDERER ${renderer}\nPARSER ${renderer}`);
    expect.soft(missingFrom(await render()), renderer).toEqual([]);
  }
});

test("llama-server's grammar compiles, and admits a call of every tool", async () => {
  const { url, env, log } = await startLlamaServer(calls);
  const body = await callEveryTool(env);
  expect(log()).not.toMatch(grammarFault);
  expect(missingFrom((await post(`${url}/apply-template`, body)).prompt)).toEqual([]);
});

test.each([
  ['Ollama', startOllama],
  ['llama-server', startLlamaServer],
])('%s holds a conversation in which the tools change', async (_name, start) => {
  const { host, signal } = await connect(
    (
      await start([
        ['more_tools', { names: ['get_blame'] }],
        ['read_file', { path: 'src/auth.ts' }],
      ])
    ).env,
  );
  const conversation = new Conversation(host);
  for (const text of ['What is `LoginService`?', '把它贮藏起来']) {
    const writer = new AnswerWriter(host);
    await conversation.ask(await prepareQuestion({ text }, { host, writer, signal }), writer, signal);
    expect(writer.text).toBe(recitedAnswer);
    expect(writer.requests.map(({ status }) => status)).toEqual([200, 200]);
    expect(writer.requests[1].body).toContain('"name":"get_blame"');
  }
});

test('llama-server is asked again when its template refuses a user after a tool', async () => {
  const call: Call = ['get_status', {}];
  const { env } = await startLlamaServer([call], [], alternatingTemplate);
  const { host, writer, signal } = await connect(env);
  // The note that no step is left follows the tool's result, as a user's message.
  writeSetting(null, 'assistant.maxSteps', 1);
  await new Conversation(host).ask({ text: 'Go.', tools: ['get_status'] }, writer, signal);
  expect(writer.requests.map(({ status }) => status === 200)).toEqual([true, false, true]);
});

test.each([
  ['Ollama', () => startOllama(calls)],
  ['llama-server', () => startLlamaServer(calls, ['-c', '8192'])],
])('%s refuses a prompt that is too long, and does not cut it', async (_name, start) => {
  // Each byte is a token here, so our own estimate lets the request through.
  const { send, writer } = await connect((await start()).env, 8192);
  await expect(send()).rejects.toBeInstanceOf(ContextFull);
  expect(writer.requests).toHaveLength(1);
});

const templates = templateFolder ? readdirSync(templateFolder).filter((name) => name.endsWith('.jinja')) : [];

test.each(templates)('llama-server renders every tool with %s, and compiles its grammar', async (name) => {
  const flags = ['--chat-template-file', join(templateFolder, name), '-n', '1'];
  const { url, env, log } = await startLlamaServer([], flags);
  const { send, writer } = await connect(env);
  await send();
  expect(log()).not.toMatch(grammarFault);
  expect(
    missingFrom((await post(`${url}/apply-template`, JSON.parse(writer.requests[0].body))).prompt),
  ).toEqual([]);
});
