import { expect, test } from 'vitest';
import { startConversation } from '../../../testing/assistant';
import { jobsIn } from '../../../testing/jobs';
import type { ReceivedRequest } from '../../../testing/scripted-model';
import { ollama } from '../../../testing/wires/ollama';
import { writeSetting } from '../../settings/settings';
import { estimateTokens } from '../context/budget';
import { Conversation } from '../conversation';
import type { AssistantRequest } from '../jobs/job';
import { prepareQuestion } from '../jobs/steps';
import { firstOfLists } from './shorten';

const calling = (...calls: [string, object][]) => ({ calls });
const read = (path: string) => calling(['read_file', { path }]);
const done = { text: 'Done.' };
const toolsIn = ({ body }: ReceivedRequest): string[] =>
  JSON.parse(body).tools.map((tool: { function: { name: string } }) => tool.function.name);
const functions = (count: number, name: string) =>
  Array.from(
    { length: count },
    (_, index) => `export function ${name}${index}(order) { return order.total * ${index}; }\n`,
  ).join('');

test('code comes numbered, a diff with both numbers, and a search grouped by file', async () => {
  const { model, project, ask } = await startConversation();
  const head = project.git('rev-parse', '--short=8', 'HEAD');
  project.commit('Log', {
    'src/auth.ts': 'export class LoginService {\n  check() {\n    log("a\\n");\n    return false;\n  }\n}\n',
  });
  const tip = project.git('rev-parse', '--short=8', 'HEAD');
  model.will(
    calling(
      ['read_file', { path: 'src/auth.ts', startLine: 3, endLine: 4 }],
      ['get_diff', { rev: 'HEAD' }],
      ['search_code', { query: '(' }],
    ),
    { text: `It was src/auth.ts@${head}:3.` },
  );
  const { citations } = await ask();
  const [file, diff, search] = model.requests[1].results;
  expect(file).toMatch(/^src\/auth\.ts:3-4.*\n3\| {4}log\("a\\n"\);\n4\| {4}return false;$/);
  expect(diff).toContain(`src/auth.ts@${tip} modified +2 -1, old side src/auth.ts@${head}`);
  expect(diff).toContain(
    '\n2|  check() {\n-3|    return true;\n+3|    log("a\\n");\n+4|    return false;\n4,5|  }',
  );
  expect(search).toMatch(/ src\/auth\.ts\n2\| {2}check\(\) \{\n3\| {4}log/);
  expect(citations).toMatchObject([{ uri: expect.stringContaining(`rev=${head}`), verified: true }]);
});

test('a shortened result keeps its totals, and counts what it leaves out', () => {
  const result = { calls: [], totalCalls: 0, references: Array(11).fill({ line: 1 }), totalReferences: 11 };
  expect(firstOfLists(result, 2)).toMatchObject({ totalReferences: 11, leftOut: { references: 9 } });
});

test('the tools follow the question, and the model can ask for the others', async () => {
  const { model, ask } = await startConversation();
  model.will(calling(['more_tools', { names: ['get_blame', 'approve_plan'] }]), done, done);
  await ask('Why is tea dear?');
  await ask('Rebase onto main');
  const [first, second, third] = model.requests.map(toolsIn);
  expect(first.filter((name) => /blame|plan/.test(name))).toEqual([]);
  expect(second.filter((name) => /blame|plan/.test(name))).toEqual(['get_blame']);
  expect(third).toEqual(expect.arrayContaining(['get_blame', 'propose_plan']));
});

test('a result is not sent twice, and goes when its file changes or two questions have passed', async () => {
  const { model, project, ask } = await startConversation();
  const last = () => model.requests.at(-1)?.body ?? '';
  model.will(read('README.md'), read('src/auth.ts'), read('src/auth.ts'), done);
  await ask();
  expect(last().split('return true')).toHaveLength(2);

  project.write({ 'src/auth.ts': 'export const open = 1;\n' });
  model.will(calling(['search_code', { query: 'open' }]), done, done);
  await ask();
  expect(last()).toMatch(/Sells teapots.*has changed since/s);
  expect(last()).not.toContain('return true');
  await ask();
  expect(last()).toMatch(/README\.md.*an earlier question.*export const open/s);
  expect(last()).not.toContain('Sells teapots');
});

test('Explain and then a question fit in 8K, however much the model reads', async () => {
  const { model, project } = await startConversation(ollama);
  const names = ['a', 'b', 'c', 'd'];
  const id = project.commit(
    'Add the totals',
    Object.fromEntries(names.map((name) => [`src/${name}.js`, functions(190, name)])),
  );
  writeSetting(null, 'assistant.contextSize', 8192);
  const { host, asking } = await jobsIn(project);
  const conversation = new Conversation(host);
  const { ledger } = asking().writer;
  async function answer(request: AssistantRequest) {
    const session = asking(ledger);
    await conversation.ask(await prepareQuestion(request, session), session.writer, session.signal);
    return session.writer.snapshot();
  }
  const unread = { text: 'See src/d.js:2 and src/d.js:190.' };
  model.will(...names.map((name) => read(`src/${name}.js`)), done);
  model.will(calling(['search_code', { query: 'order' }], ['get_diff', { rev: id }]), unread, unread);

  const explained = await answer({
    text: 'Explain',
    job: { kind: 'explain', changes: { kind: 'commit', id } },
  });
  const { citations } = await answer({ text: 'How is an order totalled?' });

  expect(explained.text).toBe('Done.');
  expect(citations.map(({ verified }) => verified)).toEqual([true, false]);
  expect(model.requests[1].results[0]).toMatch(/^src\/a\.js:1-\d+.*for more, pass startLine/);
  for (const { body, messages } of model.requests) {
    const sent = JSON.stringify(JSON.parse(body).tools) + messages.map(({ content }) => content).join('\n');
    expect(estimateTokens(sent)).toBeLessThan(8192 - 1024);
  }
});
