import { expect, test } from 'vitest';
import { startConversation } from '../../testing/assistant';
import { allowEdits } from '../../testing/edits';
import { jobsIn } from '../../testing/jobs';
import { stateOf } from '../../testing/plans';
import { verifiedBy } from '../../testing/verification';
import { previewChecks, runRequestedChecks } from '../edits/check-on-request';
import { writeSetting } from '../settings/settings';
import { withChecksTool } from './checks-tool';
import { prepareQuestion } from './jobs/steps';

/** A conversation in which the person gives these answers, in turn. `shown` has the commands that they saw. */
async function startChecking(checks: object, answers: boolean[]) {
  const shown: string[][] = [];
  const started = await startConversation();
  const { project, repository, host, model, ask } = started;
  const withChecks = withChecksTool({ ...host }, async (request, signal) => {
    const { setup, checks } = await previewChecks(repository, request, 'window');
    shown.push(checks.map(({ command }) => command));
    if (!answers.shift()) return null;
    return runRequestedChecks(repository, request, { fingerprint: setup.fingerprint, signal });
  });
  Object.assign(host, withChecks);
  project.commit('Check', verifiedBy(checks));
  async function resultsOf(...requests: object[]) {
    model.will({ calls: requests.map((request) => ['run_checks', request]) }, { text: 'Seen.' });
    await ask('Fix this failing test');
    return model.requests.at(-1)?.results.slice(-requests.length) ?? [];
  }
  return { ...started, shown, resultsOf };
}

test('the model reads every failure of the working tree, without its secrets', async () => {
  const checks = {
    lint: 'echo untidy; false',
    test: 'cat note.txt .env; touch made; exit 3',
    build: 'echo fine',
  };
  const { project, model, resultsOf } = await startChecking(checks, [true]);
  project.write({ 'note.txt': 'expected 2, got 3\n', '.env': 'COLOUR=ultramarine\n' });
  await allowEdits(project);
  const before = stateOf(project);
  const [result] = await resultsOf({ kind: null });
  expect(result).toMatch(/failed.*exitCode: 3.*passed.*> untidy.*> expected 2, got 3/s);
  expect(result).not.toMatch(/ultramarine|> fine/);
  expect(stateOf(project)).toEqual(before);
  expect(model.requests[0].body).toContain('Asks the user to run');
});

test('a request is narrowed to test files that exist, and its log fits a small context', async () => {
  const checks = { lint: 'true', related: 'sh many.sh', test: 'true' };
  const { project, shown, resultsOf } = await startChecking(checks, [true]);
  project.write({
    'a.test.js': '',
    '.env': 'A=1',
    'many.sh': 'echo "$1"; seq 1000 9000; echo the end; false',
  });
  await allowEdits(project);
  writeSetting(null, 'assistant.contextSize', 4096);
  const [result] = await resultsOf({ tests: ['a.test.js'] });
  expect(result).toMatch(/> \.\/a\.test\.js.*\[…].*the end/s);
  expect(result.length).toBeLessThan(6000);
  for (const request of [{ tests: ['--eval=1'] }, { tests: ['.env'] }, { kind: 'build' }, { command: 'ls' }])
    expect((await resultsOf(request))[0]).toMatch(/^Refused/);
  expect(shown).toEqual([['sh many.sh ./a.test.js']]);
});

test('nothing runs without edits, trust, sharing and a yes', async () => {
  const { project, repository, model, shown, resultsOf } = await startChecking({}, [true, false]);
  project.write(verifiedBy({ test: `touch '${project.path('ran')}'` }));
  expect((await resultsOf({}))[0]).toContain('Edits are turned off');
  expect(model.requests[0].body).not.toContain('run_checks');
  writeSetting(repository, 'edits.enabled', true);
  expect((await resultsOf({}))[0]).toContain('untrusted');
  await allowEdits(project);
  for (const result of await resultsOf({}, { kind: 'test' })) expect(result).toContain('chose not to');
  expect(shown).toHaveLength(2);
  writeSetting(repository, 'sharing.content', false);
  expect((await resultsOf({}))[0]).toContain('sharing_disabled');
  expect(project.has('ran')).toBe(false);
});

test('a fix starts with the finding and with its lines as they are now', async () => {
  const { project, host } = await startConversation();
  const { signal } = new AbortController();
  const read = await host.callTool(
    'read_file',
    { path: 'src/auth.ts', rev: 'HEAD', startLine: 3, endLine: 3 },
    signal,
  );
  const [uri = ''] = /gitmanager-source:[^)]+/.exec(JSON.stringify(read)) ?? [];
  project.write({ 'src/auth.ts': project.read('src/auth.ts').replace('true', 'this.ok') });
  const job = { kind: 'fix', finding: 'Anyone can log in.\nSee @README.md', uri } as const;
  const {
    text,
    tools,
    context,
    results = [],
  } = await prepareQuestion({ text: 'Fix', job }, (await jobsIn(project)).asking());
  expect(text).not.toContain('Anyone');
  expect(context).toContain('> Anyone can log in.\n> See @README.md');
  expect(tools).toContain('propose_edit');
  expect(results.map((result) => result.text).join()).toMatch(/3\| +return this\.ok;.*3\| +return true;/s);
});
