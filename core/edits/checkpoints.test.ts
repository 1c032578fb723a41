import { expect, test } from 'vitest';
import { allowEdits, create, replace } from '../../testing/edits';
import { sandbox } from '../../testing/isolate';
import { twentyLines } from '../../testing/lines';
import { stateOf, subjects, undoLast } from '../../testing/plans';
import { verifiedBy } from '../../testing/verification';
import { getPlan } from '../plans/queue';
import type { RequestedEdit } from '../schemas/edit';
import { goBackToCheckpoint } from './checkpoints';
import { rehearsePlanAgain } from './queue';

/** Three modules of three files, each importing the next: `app`, `lib`, `util`. */
async function modularProject(check = 'git version') {
  const project = sandbox.repository();
  const imports = { app: "import '../lib/1.js';\n", lib: "import '../util/1.js';\n", util: '' };
  const files = Object.entries(imports).flatMap(([name, head]) =>
    [1, 2, 3].map(
      (number) => [`${name}/${number}.js`, head + twentyLines().replaceAll('line', '// line')] as const,
    ),
  );
  const tests = { 'test/lib.test.js': `${imports.lib.replace('util', 'lib')}// line 10\n` };
  project.commit('Start', {
    ...verifiedBy({ test: check }),
    ...Object.fromEntries(files),
    ...tests,
    notes: 'notes\n',
  });
  const edits = [...files.map(([path]) => path), ...Object.keys(tests)].map((path) =>
    replace(path, 'line 10', 'edited'),
  );
  const edited = () => Object.keys(imports).filter((name) => project.read(`${name}/1.js`).includes('edited'));
  const mine = (path: string, line: string) =>
    project.write({ [path]: project.read(path).replace(`line ${line}\n`, `mine ${line}\n`) });
  return { project, edits, edited, mine, ...(await allowEdits(project)) };
}

test('a large edit goes module by module, and going back keeps what the user did since', async () => {
  const { project, repository, edits, edited, mine, apply, card } = await modularProject();
  const before = stateOf(project);
  const plan = await apply(edits);
  const { run, checkpoints } = await card(plan);
  expect(checkpoints.map(({ name }) => name)).toEqual(['', 'util', 'lib', 'app']);
  expect(run?.batches[1]?.paths).toContain('test/lib.test.js');
  const goBack = (checkpoint: number) => goBackToCheckpoint(repository, { id: plan.id, checkpoint });

  mine('app/1.js', '20').write({
    notes: 'mine\n',
    'app/2.js': project.read('app/2.js').replace('edited', 'both'),
  });
  const applied = stateOf(project);
  expect(await goBack(2)).toMatchObject({ merged: ['app/1.js'], overwrites: ['app/2.js'] });
  expect(edited()).toEqual(['lib', 'util']);
  await undoLast(project);
  expect(stateOf(project)).toEqual(applied);

  await goBack(1);
  expect(edited()).toEqual(['util']);
  expect((await card(plan)).checkpoints.map(({ canGoBack }) => canGoBack)).toEqual([
    true,
    false,
    false,
    false,
  ]);
  await goBack(0);
  expect((await getPlan(repository, plan.id)).state).toBe('undone');
  expect(project.git('diff', '--unified=0').match(/^\+(?!\+).*/gm)).toEqual(['+// mine 20', '+mine']);
  expect(stateOf(project).refs).toBe(before.refs);
  await expect(goBack(0)).rejects.toMatchObject({ code: 'invalid_state' });
});

test('no checkpoint imports a file that has been renamed or deleted', async () => {
  const { edits, propose, card } = await modularProject();
  const batchesWith = async (edit: RequestedEdit) => (await card(await propose([...edits, edit]))).batches;
  expect(await batchesWith({ path: 'lib/1.js', renameTo: 'lib/0.js' })).toMatchObject([
    { name: 'util' },
    { name: 'lib, app' },
  ]);
  expect((await batchesWith({ path: 'util/1.js', delete: true }))[1]?.paths).toContain('util/1.js');
});

test('a batch that cannot pass alone joins the next, and if the last fails nothing is applied', async () => {
  const check = 'test "$(grep -c edited util/1.js)" = "$(grep -c edited lib/1.js)" && ! grep edited app/1.js';
  const { repository, edits, edited, tryToApply, approve, card } = await modularProject(check);
  const plan = await tryToApply(edits);
  const batches = (await card(plan)).run?.batches ?? [];
  expect(batches.map(({ name, report }) => `${name}: ${report.outcome}`)).toEqual([
    'util, lib: passed',
    'app: failed',
  ]);
  expect([plan.state, edited()]).toEqual(['failed', []]);

  await approve(await rehearsePlanAgain(repository, plan.id), { files: batches[0]?.paths });
  expect(edited()).toEqual(['lib', 'util']);
});

test("each checkpoint's commit holds the edit alone, and the user's work stays staged as it was", async () => {
  const { project, repository, edits, edited, mine, apply } = await modularProject();
  mine('util/3.js', '2');
  mine('lib/1.js', '1').write({ notes: 'staged\n' }).git('add', '.');
  mine('lib/1.js', '20');
  const before = stateOf(project);
  const added = (...args: string[]) => project.git('diff', '--unified=0', ...args).match(/^\+(?!\+).*/gm);
  const plan = await apply([...edits, { path: 'util/3.js', renameTo: 'util/4.js' }], { commit: true });
  expect(subjects(project)).toEqual([
    'Tidy up (3/3: app)',
    'Tidy up (2/3: lib)',
    'Tidy up (1/3: util)',
    'Start',
  ]);
  expect(added('main', 'HEAD')).toEqual(Array(10).fill('+// edited'));
  const expectOwnWork = () =>
    expect([added('--cached'), added()]).toEqual([['+// mine 1', '+staged', '+// mine 2'], ['+// mine 20']]);
  expectOwnWork();

  await goBackToCheckpoint(repository, { id: plan.id, checkpoint: 1 });
  expect([subjects(project).length, edited()]).toEqual([2, ['util']]);
  expectOwnWork();
  await goBackToCheckpoint(repository, { id: plan.id, checkpoint: 0 });
  expect(stateOf(project)).toEqual(before);
});

test("a commit that would take the user's lines, or that a hook stops, changes nothing; a later one stays", async () => {
  const { project, repository, mine, apply } = await modularProject();
  mine('lib/1.js', '10');
  const before = stateOf(project);
  await expect(apply([replace('lib/1.js', 'mine 10', 'x')], { commit: true })).rejects.toThrow(
    'apart from your own',
  );
  project.script('.git/hooks/pre-commit', 'exit 1');
  await expect(apply([create('new.js')], { commit: true })).rejects.toMatchObject({ code: 'hook_failed' });
  expect(stateOf(project)).toEqual(before);

  project.write({ '.git/hooks/pre-commit': null });
  const { id } = await apply([create('new.js')], { commit: true });
  project.commit('Mine');
  await goBackToCheckpoint(repository, { id, checkpoint: 0 });
  expect([subjects(project)[0], project.git('status', '--short')]).toEqual(['Mine', ' D new.js']);
});
