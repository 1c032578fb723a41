import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { AssistantRequest } from '../../core/assistant/jobs/job';
import { writeSetting } from '../../core/settings/settings';
import type { TestRepository } from '../../testing/sandbox';
import { ScriptedModel } from '../../testing/scripted-model';
import { httpx } from '../eval/questions';
import type { Benchmark } from './benchmark';

type Call = [tool: string, args: object];

/** A request, and the rounds of calls that the scripted model makes before it answers. */
interface Job {
  request: AssistantRequest;
  rounds: Call[][];
}

const client = 'httpx/_client.py';
const read = (path: string, startLine: number, endLine: number, rev?: string): Call => [
  'read_file',
  { path, startLine, endLine, rev },
];

function jobsIn(project: TestRepository): Record<string, Job> {
  const id = (rev: string) => project.git('rev-parse', rev);
  const job = (kind: AssistantRequest['job'], ...rounds: Call[][]): Job => ({
    request: { text: 'Do this job.', job: kind },
    rounds,
  });
  const ask = (text: string, ...rounds: Call[][]): Job => ({ request: { text }, rounds });
  const commit = (rev: string) => ({ kind: 'commit', id: id(rev) }) as const;
  const [small, large] = [commit('47f4a96'), commit('8e36f2b')];
  const symbol = { name: '_redirect_headers', container: 'BaseClient', path: client, line: 546 };
  return {
    'Explain a small commit': job({ kind: 'explain', changes: small }),
    'Explain a large commit': job({ kind: 'explain', changes: large }, [
      read('httpx/_config.py', 1, 80, large.id),
    ]),
    'Review a commit': job({ kind: 'review', changes: small }, [
      read('httpx/_decoders.py', 150, 210, small.id),
    ]),
    'Describe a branch': job({ kind: 'describe', branch: 'topic', from: id('HEAD~6'), to: id('HEAD') }),
    'Introduce the project': job({ kind: 'introduce' }, [read('httpx/__init__.py', 1, 60)]),
    'Explain a call chain': job({ kind: 'chain', symbol }),
    'Why is this line here': job({ kind: 'why', path: client, lines: { startLine: 552, endLine: 556 } }),
    'Split my changes': job({ kind: 'split' }),
    'A plain question': ask(
      'When does a redirect turn my POST into a GET?',
      [['search_code', { query: 'redirect' }]],
      [read(client, 470, 590)],
    ),
    'A question about a symbol': ask('What breaks if I change `get_environment_proxies`?', [
      ['get_impact', { symbol: 'get_environment_proxies' }],
    ]),
    'A Git request': ask('Squash my last three commits and rebase onto main', [
      ['get_history', { limit: 10 }],
    ]),
  };
}

/** Loads the assistant of a checkout, so that an older one can do the same jobs. */
async function assistantAt(checkout: string) {
  const load = <Module>(path: string): Promise<Module> => import(pathToFileURL(join(checkout, path)).href);
  const { jobsIn: open } = await load<typeof import('../../testing/jobs')>('testing/jobs.ts');
  const { prepareQuestion } = await load<typeof import('../../core/assistant/jobs/steps')>(
    'core/assistant/jobs/steps.ts',
  );
  const { Conversation } = await load<typeof import('../../core/assistant/conversation')>(
    'core/assistant/conversation.ts',
  );
  return async (project: TestRepository, { request, rounds }: Job) => {
    const model = await new ScriptedModel().start();
    try {
      Object.assign(process.env, model.env);
      model.will(...rounds.map((calls) => ({ calls })), { text: 'Done.' });
      const session = (await open(project)).asking();
      const question = await prepareQuestion(request, session);
      await new Conversation(session.host).ask(question, session.writer, session.signal);
      return model.requests.map(({ body, messages }) => {
        const said = messages.map(
          ({ content, tool_calls }) => (content ?? '') + (JSON.stringify(tool_calls) ?? ''),
        );
        return [JSON.stringify(JSON.parse(body).tools), ...said].join('\n');
      });
    } finally {
      await model.stop();
    }
  };
}

const sum = (counts: readonly number[]) => counts.reduce((total, count) => total + count, 0);

/**
 * Counts the tokens that the assistant sends for each job in encode/httpx, with OpenAI's o200k tokenizer.
 * `--peer` is an older checkout to compare with, and `--tokenizer` a folder in which gpt-tokenizer is installed.
 */
export const tokensOfJobs: Benchmark = async function* (sandbox, { repo, peer, tokenizer, only }) {
  if (!repo || !tokenizer) return console.log('tokens: skipped, since it needs --repo and --tokenizer.');
  const { countTokens }: { countTokens(text: string): number } = createRequire(resolve(tokenizer, 'x.js'))(
    'gpt-tokenizer/encoding/o200k_base',
  );
  const project = sandbox.folder('httpx');
  project.git('clone', '--quiet', resolve(repo), '.');
  project.git('checkout', '-B', 'topic', httpx.commit);
  // Code from some releases ago is the uncommitted work.
  project.git('checkout', '47f4a96^', '--', 'httpx/_decoders.py', 'tests/test_decoders.py', 'httpx/_auth.py');
  project.git('reset');
  const ours = await assistantAt(resolve(import.meta.dirname, '../..'));
  const theirs = peer ? await assistantAt(resolve(peer)) : undefined;
  const totals = { value: 0, baselineValue: 0 };
  for (const [name, job] of Object.entries(jobsIn(project))) {
    if (only && !name.includes(only)) continue;
    writeSetting(null, 'assistant.contextSize', 128_000);
    const value = sum((await ours(project, job)).map((text) => countTokens(text)));
    const baselineValue = theirs && sum((await theirs(project, job)).map((text) => countTokens(text)));
    yield { name, unit: 'tokens', value, baseline: 'before', baselineValue, limit: 0.5 };
    totals.value += value;
    totals.baselineValue += baselineValue ?? 0;
    writeSetting(null, 'assistant.contextSize', 8192);
    const largest = Math.max(...(await ours(project, job)).map((text) => countTokens(text)));
    yield { name: '  its largest request in a context of 8,192', unit: 'tokens', value: largest, max: 7168 };
  }
  if (theirs) yield { name: 'All jobs', unit: 'tokens', baseline: 'before', limit: 0.5, ...totals };
};
