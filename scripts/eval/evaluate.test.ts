import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { smallProject, startModel } from '../../testing/assistant';
import { evaluate, summarise } from './evaluate';
import type { Question } from './questions';

const question: Question = {
  text: '-Who passes?',
  expected: [
    ['src/auth.ts', [3, 3]],
    ['README.md', [3, 3]],
  ],
};

test('only a verified citation finds its lines, at the pinned commit, and a failure is counted', async () => {
  const [project, model] = [smallProject(), await startModel()];
  const suite = {
    url: project.root,
    commit: project.git('rev-parse', 'HEAD'),
    questions: [question, question],
  };
  project.commit('Later', { 'src/auth.ts': null });
  const answer = {
    text: 'Everyone: src/auth.ts:2-3, src/auth.ts:5, README.md:3.',
    tokens: [100, 7] as [number, number],
  };
  model.will({ calls: [['read_file', { path: 'src/auth.ts' }]] }, answer, answer, { status: 400 });
  Object.assign(process.env, model.env);

  expect(summarise(await Array.fromAsync(evaluate(suite))).split('\n')).toEqual([
    'Answered: 1 of 2 (50%)',
    'Citations verified: 2 of 3 (67%)',
    'Expected lines found: 1 of 4 (25%)',
    'Steps: 4',
    'Tokens: 200 in, 14 out (the endpoint counted them for 1 of the questions)',
  ]);
});

test('with no model there is no score', async () => {
  const project = smallProject();
  const suite = { url: project.root, commit: project.git('rev-parse', 'HEAD'), questions: [question] };
  await expect(Array.fromAsync(evaluate(suite))).rejects.toThrow('GITMANAGER_BASE_URL');
});

test('the command reads its options, and refuses a clone of something else', () => {
  const script = ['--import', 'tsx', 'scripts/eval/main.ts'];
  const { status, stderr } = spawnSync(
    process.execPath,
    [...script, '--only', '1', '--repo', smallProject().root],
    {
      cwd: new URL('../..', import.meta.url),
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
      encoding: 'utf8',
    },
  );
  expect([status, stderr]).toEqual([1, expect.stringContaining('Give a whole clone of')]);
});
