import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { sandbox } from '../../testing/isolate';
import { run, stateOf, subjects, undoLast } from '../../testing/plans';
import { journalSpace } from '../journal/space';
import { readJournal, readNextUndos } from '../journal/timeline';
import { undo } from '../journal/undo';
import { previewUndo } from '../journal/undo-preview';
import { english } from '../schemas/message';
import { writeSetting } from '../settings/settings';
import { openRepository } from '../settings/trust';
import { commitStaged, stage, unstage } from './actions';
import { readUndoneMessage } from './undone-message';
import { untrack } from './untrack';

/** `a` has been committed from the commit box, and `b` is edited. */
async function committed() {
  const project = sandbox.repository();
  project.commit('Start', { a: 'a\n', b: 'b\n' });
  project.write({ a: 'A\n', b: 'B\n' }).git('add', 'a');
  const repository = await openRepository(project.root);
  const id = await commitStaged(repository, { message: 'Mine\n\nWhy.' });
  const next = async () =>
    Object.values(await readNextUndos(repository)).map((entry) => entry && english(entry.summary));
  return { project, repository, id, next };
}

test('Undo names staging and takes it back before the commit, whose message then returns', async () => {
  const { project, repository, next } = await committed();
  await stage(repository, {});
  expect(await next()).toEqual(['Stage all changes', null]);
  await undoLast(project);
  expect([subjects(project), project.git('diff', '--cached')]).toEqual([['Mine', 'Start'], '']);
  expect(await next()).toEqual(['Commit “Mine”', 'Stage all changes']);
  expect(await readUndoneMessage(repository)).toBeNull();
  await undoLast(project);
  expect(await readUndoneMessage(repository)).toMatchObject({ text: 'Mine\n\nWhy.' });
  await undo(repository, { kind: 'redo' });
  expect(await readUndoneMessage(repository)).toBeNull();
});

test('a script and a list can pass over staging and its undos', async () => {
  const { project, repository } = await committed();
  await stage(repository, {});
  await undoLast(project);
  await stage(repository, { paths: ['b'] });
  const { entries } = await readJournal(repository, 1, { skipsStaging: true });
  expect(entries.map(({ summary }) => english(summary))).toEqual(['Commit “Mine”']);
  await undo(repository, { kind: 'undo', skipsStaging: true });
  expect([subjects(project), project.git('diff', '--cached', '--name-only')]).toEqual([['Start'], 'a\nb']);
});

test('staging that was committed in a terminal does not stand in the way of Undo', async () => {
  const { project, repository, next } = await committed();
  await stage(repository, {});
  project.git('commit', '--message', 'In a terminal');
  expect(await next()).toEqual(['Commit “Mine”', null]);
});

test('an undo or a redo that takes a pushed commit off its branch says so first', async () => {
  const { project, repository, id } = await committed();
  const warnings = async (kind: 'undo' | 'redo') =>
    (await previewUndo(repository, { kind })).warnings.map(english);
  await commitStaged(repository, { message: 'Amended', amend: id });
  project.git('update-ref', 'refs/remotes/origin/main', id);
  expect(await warnings('undo')).toEqual([]);
  await undoLast(project);
  expect(await warnings('redo')).toEqual([expect.stringContaining('origin/main')]);

  const ahead = project.git('commit-tree', '-p', 'HEAD', '-m', 'Ahead', 'HEAD^{tree}');
  await run(project, { kind: 'merge', source: ahead });
  expect(await warnings('undo')).toEqual([]);
  project.git('update-ref', 'refs/remotes/origin/main', ahead);
  expect(await warnings('undo')).toEqual([expect.stringContaining('origin/main')]);
});

test('a file that is no longer tracked stays on disk, is ignored once, and comes back with Undo', async () => {
  const { project, repository } = await committed();
  project.write({ '.gitignore': 'a\n' }).git('add', 'b');
  project.write({ b: 'edited again\n' });
  const before = stateOf(project);
  await expect(untrack(repository, { paths: ['a', 'c'], ignore: true })).rejects.toThrow('does not track c');
  await untrack(repository, { paths: ['a', 'b'], ignore: true });
  expect([project.git('ls-files'), project.read('.gitignore'), project.read('b')]).toEqual([
    '',
    'a\n/b\n',
    'edited again\n',
  ]);
  await undoLast(project);
  expect(stateOf(project)).toEqual(before);
});

test('what only staging keeps never pushes another entry out of a full journal', async () => {
  const { project, repository } = await committed();
  writeSetting(repository, 'journal.maxSizeMb', 1);
  await undoLast(project);
  project.write({ b: randomBytes(1_200_000) }).git('add', 'b');
  await unstage(repository, { paths: ['b'] });
  expect((await journalSpace(repository)).usedBytes).toBeGreaterThan(1_200_000);
  const { entries } = await readJournal(repository);
  expect(entries.map(({ summary }) => english(summary))).toContain('Commit “Mine”');
});
