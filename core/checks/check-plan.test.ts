import { expect, test } from 'vitest';
import { sandbox } from '../../testing/isolate';
import { diverge, makeDirty, propose, stateOf } from '../../testing/plans';
import type { TestRepository } from '../../testing/sandbox';
import { verifiedBy } from '../../testing/verification';
import { readVerificationSetup, trustVerification } from '../edits/verify/setup';
import { inEnglish } from '../schemas/message';
import type { PlanCheckRequest } from '../schemas/verification';
import { openRepository } from '../settings/trust';
import { checkPlan } from './check-plan';

async function trust({ root }: TestRepository) {
  const repository = await openRepository(root);
  await trustVerification(repository, (await readVerificationSetup(repository)).fingerprint);
}

async function check({ root }: TestRepository, request: PlanCheckRequest) {
  return inEnglish(await checkPlan(await openRepository(root), request));
}

test('each commit is checked in a clean copy of the tree that Git makes, and no tree is checked twice', async () => {
  const { project } = diverge(sandbox.repository());
  const runs = sandbox.folder('runs').write({ trees: '' });
  const record = `git add --all && git write-tree >> '${runs.path('trees')}' && touch built`;
  project.write(verifiedBy({ test: `test ! -e built && ${record} && grep -q feature shared.txt` }));
  makeDirty(project);
  const { id } = await propose(project, { kind: 'rebase', onto: 'main' });
  await expect(check(project, { id })).rejects.toMatchObject({ code: 'untrusted' });
  await trust(project);
  const before = stateOf(project);

  expect(await check(project, { id })).toMatchObject({ outcome: 'passed', commits: [{ cached: false }] });
  expect(await check(project, { id, each: true })).toMatchObject({
    outcome: 'failed',
    commits: [
      { subject: 'first', outcome: 'failed', cached: false },
      { subject: 'second', outcome: 'passed', cached: true },
    ],
  });
  expect((await check(project, { id, each: true, again: true })).commits[1]?.outcome).toBe('passed');
  expect(stateOf(project)).toEqual(before);

  project.write(verifiedBy({ test: 'exit 1' }));
  await trust(project);
  expect((await check(project, { id })).outcome).toBe('failed');

  project.git('rebase', '--quiet', '--autostash', 'main');
  const [first, second] = project.git('rev-parse', 'HEAD~^{tree}', 'HEAD^{tree}').split('\n');
  expect(runs.read('trees').trim().split('\n')).toEqual([second, first, first, second]);
  await expect(check(project, { id })).rejects.toMatchObject({ code: 'stale' });
});

test('a script that a plan brings in is not run, and a conflict has no result', async () => {
  const project = sandbox.repository();
  const manifest = (script: string) => ({ 'package.json': JSON.stringify({ scripts: { test: script } }) });
  project.commit('Start', { ...manifest('echo trusted'), file: 'one\n' });
  project.git('switch', '--quiet', '--create', 'theirs');
  project.commit('Change the script', manifest('echo foreign'));
  project.commit('Change the file', { file: 'theirs\n' });
  project.git('switch', '--quiet', 'main');
  project.commit('Change it too', { file: 'ours\n' });
  await trust(project);

  const { outcome, commits } = await check(
    project,
    await propose(project, { kind: 'merge', source: 'theirs~' }),
  );
  expect(outcome).toBe('unverified');
  expect(commits[0]?.checks[0]?.log).toMatch(/^trusted$/m);
  await expect(
    check(project, await propose(project, { kind: 'merge', source: 'theirs' })),
  ).rejects.toMatchObject({
    code: 'conflict',
  });
});

test('a restore is checked with the other files, and a submodule at the commit that the result names', async () => {
  const library = sandbox.repository('library');
  library.commit('One', { version: 'one' });
  const project = sandbox.repository();
  project.git('-c', 'protocol.file.allow=always', 'submodule', '--quiet', 'add', library.root, 'library');
  project.commit('Old', {
    file: 'old',
    ...verifiedBy({ lint: 'no-such-linter', test: 'cat file library/version' }),
  });
  project.commit('New', { file: 'new' });
  await trust(project);
  const plan = await propose(project, { kind: 'restore', rev: 'HEAD~', paths: ['file'] });
  const [lint, tests] = (await check(project, plan)).commits[0]?.checks ?? [];
  expect([lint?.state, tests?.log]).toEqual(['unavailable', 'oldone\n']);

  // Only the check that lacked its program runs again.
  const ran = new Set<string>();
  await checkPlan(await openRepository(project.root), plan, {
    onProgress({ commits }) {
      for (const { kind, state } of commits[0]?.checks ?? []) if (state === 'running') ran.add(kind);
    },
  });
  expect([...ran]).toEqual(['lint']);
});
