import { expect, test } from 'vitest';
import { sandbox } from '../../testing/isolate';
import { diverge, runUntilPause, subjects, trustHooks } from '../../testing/plans';
import type { TestRepository } from '../../testing/sandbox';
import { readDraft, saveDraft, withTypedMessage } from '../changes/draft';
import { emptyDraft } from '../schemas/changes';
import { openRepository } from '../settings/trust';
import { resumeOperation } from './resume';

const typed = { summary: 'Typed by me', description: '#12 is mended\n; and this stays' };
const message = `${typed.summary}\n\n${typed.description}`;

async function type({ root }: TestRepository) {
  saveDraft(await openRepository(root), { ...emptyDraft, typed });
}

/** Resolves and continues as the window does. Gives what is left in the box. */
async function goOn(project: TestRepository) {
  project.write({ 'shared.txt': 'resolved' }).git('add', 'shared.txt');
  const repository = await openRepository(project.root);
  await withTypedMessage(repository, 'continue', (typed) =>
    resumeOperation(repository, 'continue', { typed }),
  );
  return readDraft(repository).typed;
}

const messageOf = (project: TestRepository, rev: string) => project.git('log', '-1', '--format=%B', rev);

test.each(['a plan', 'a terminal'])('a merge begun by %s gets the typed message', async (origin) => {
  const { project, main, second } = diverge(sandbox.repository(), { conflict: true });
  if (origin === 'a plan') await runUntilPause(project, { kind: 'merge', source: 'main' });
  else project.gitStops('merge', 'main');
  await type(project);
  expect([await goOn(project), messageOf(project, 'HEAD')]).toEqual([null, message]);
  expect(project.git('log', '-1', '--format=%P')).toBe(`${second} ${main}`);
});

test('a message that was begun before the stop is kept for its own commit', async () => {
  const { project } = diverge(sandbox.repository(), { conflict: true });
  await type(project);
  project.gitStops('merge', 'main');
  expect([await goOn(project), subjects(project)[0]]).toEqual([typed, "Merge branch 'main' into feature"]);
});

test('only the pick that stopped gets it, and keeps its author', async () => {
  const { project, first, second } = diverge(sandbox.repository(), { conflict: true });
  project.git('switch', 'main');
  project.gitStops('cherry-pick', second, first);
  project.git('config', 'user.name', 'Somebody Else');
  await type(project);
  expect([await goOn(project), messageOf(project, 'HEAD^'), subjects(project)[0]]).toEqual([
    null,
    message,
    'first',
  ]);
  expect(project.git('log', '-1', '--format=%an', 'HEAD^')).toBe('Test Author');
});

test('in a rebase the later messages stay as planned, and a hook that fails loses nothing', async () => {
  const { project } = diverge(sandbox.repository(), { conflict: true });
  const [third, fourth] = ['third', 'fourth', 'fifth'].map((name) => project.commit(name, { [name]: name }));
  const steps = [
    { commit: third, action: 'reword', message: 'Reworded' },
    { commit: fourth, action: 'squash' },
  ] as const;
  await runUntilPause(project, { kind: 'rebase', onto: 'main', steps: [...steps] });
  await type(project);
  project.script('.git/hooks/prepare-commit-msg', 'test -e .git/pass');
  await trustHooks(project);
  await expect(goOn(project)).rejects.toThrow();
  project.write({ '.git/pass': '' });
  expect(await goOn(project)).toBeNull();
  expect(['HEAD~2', 'HEAD~1', 'HEAD'].map((rev) => messageOf(project, rev))).toEqual([
    message,
    'Reworded\n\nfourth',
    'fifth',
  ]);
});

test("a later squash of a rebase begun in a terminal keeps none of Git's comments", async () => {
  const { project } = diverge(sandbox.repository(), { conflict: true });
  for (const name of ['third', 'fourth']) project.commit(name, { [name]: name });
  project.gitStops('-c', 'sequence.editor=sed -i.bak 4s/^pick/squash/', 'rebase', '-i', 'main');
  await type(project);
  await goOn(project);
  expect([messageOf(project, 'HEAD^'), messageOf(project, 'HEAD')]).toEqual([message, 'third\n\nfourth']);
});
