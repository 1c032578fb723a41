import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sandbox } from '../../testing/isolate';
import { undoLast } from '../../testing/plans';
import { listChangedFiles } from '../git/commands/diff';
import type { Repository } from '../git/repository';
import { checkCitation } from '../reader/citations/citations';
import { parseCitation } from '../schemas/citation';
import { changeFingerprint } from '../schemas/diff';
import { lastReviewed } from '../schemas/review';
import { repositoryFolder } from '../settings/home';
import { openRepository } from '../settings/trust';
import { applySuggestion } from './apply-suggestion';
import {
  changeComment,
  keepTyping,
  listClosedWithComments,
  listComments,
  saveComment,
  startComment,
} from './comments';
import { placeComments } from './place-comments';
import { closeReview, listReviews, markReviewed, openReview } from './reviews';
import { reviewFolder } from './store';
import { readViewed } from './viewed';

const topic = { kind: 'branch', branch: 'topic' } as const;

function text(name: string, edits: Record<number, string> = {}): string {
  return Array.from({ length: 30 }, (_, index) => `${edits[index + 1] ?? `${name} ${index + 1}`}\n`).join('');
}

async function onTopic(start: Record<string, string>, changes: Record<string, string>) {
  const project = sandbox.repository();
  project.commit('Start', start);
  project.git('switch', '-qc', 'topic');
  project.commit('Topic', changes);
  function rebase(onMain: Record<string, string | null>) {
    project.git('switch', '-q', 'main');
    project.commit('Main', onMain);
    project.git('rebase', '-q', 'main', 'topic');
  }
  return { project, rebase, repository: await openRepository(project.root) };
}

async function viewedPaths(repository: Repository, branch = 'topic'): Promise<string[]> {
  const { from, to } = await openReview(repository, { kind: 'branch', branch });
  const marks = new Map(readViewed(repository, branch).map(({ path, fingerprint }) => [path, fingerprint]));
  const files = await listChangedFiles(repository, { kind: 'commits', from, to });
  return files.filter((file) => marks.get(file.path) === changeFingerprint(file)).map(({ path }) => path);
}

test('the marks that 0.1.0 stored open, and follow the code through a rebase and a rename of the branch', async () => {
  const names = ['amended', 'moved-line', 'near', 'renamed', 'untouched'];
  const files = (edits = {}) => Object.fromEntries(names.map((name) => [name, text(name, edits)]));
  const { project, rebase, repository } = await onTopic(files(), files({ 10: 'own' }));
  const marks = names.map((path) => {
    const [oldId, newId] = project.git('rev-parse', `main:${path}`, `topic:${path}`).split('\n');
    return { path, fingerprint: `100644 ${oldId} 100644 ${newId}` };
  });
  mkdirSync(repositoryFolder(repository), { recursive: true });
  const released = JSON.stringify({ version: 1, reviews: [{ name: 'topic', marks }] });
  writeFileSync(join(repositoryFolder(repository), 'viewed.json'), released);
  expect(await viewedPaths(repository)).toEqual(names);

  const { renamed, untouched: _, ...edited } = files({ 12: 'base' });
  rebase({ ...edited, renamed: null, 'to/other': renamed ?? '' });
  project.commit('More', {
    amended: text('amended', { 10: 'other', 12: 'base' }),
    'moved-line': text('moved-line', { 12: 'base', 20: 'own' }),
  });
  expect(await viewedPaths(repository)).toEqual(['near', 'to/other', 'untouched']);
  project.git('branch', '-m', 'better');
  expect(await viewedPaths(repository, 'better')).toEqual(['near', 'to/other', 'untouched']);
  expect(await listReviews(repository)).toMatchObject([{ name: 'better', formerNames: ['topic'] }]);
});

test('a review says when its branch has moved, and still opens once that is merged and deleted', async () => {
  const { project, repository } = await onTopic({ a: 'a\n' }, { b: 'b\n' });
  const first = await openReview(repository, { ...topic, base: 'main' });
  markReviewed(repository, 'topic', first.to);
  project.commit('Glanced at', { c: 'c\n' });
  expect(await listReviews(repository)).toMatchObject([{ hasMoved: true }]);
  await openReview(repository, topic);
  const tip = project.commit('Last', { d: 'd\n' });
  project.git('switch', '-q', 'main');
  project.git('merge', '-q', '--no-ff', 'topic');
  expect(await openReview(repository, topic)).toMatchObject({ from: first.from, to: tip });
  project.git('branch', '-d', 'topic');
  const [listed] = await listReviews(repository);
  expect(listed).toMatchObject({ tip: null, hasMoved: false, target: { base: 'main' } });
  expect(lastReviewed(listed?.versions ?? [], tip)?.to).toBe(first.to);
  expect(await openReview(repository, topic)).toMatchObject({ from: first.from, to: tip });
});

test('a review follows a branch that was renamed on the server, but not into the base that took it', async () => {
  const { project } = await onTopic({ a: 'a\n' }, { b: 'b\n' });
  project.git('switch', '-q', 'main');
  const clone = sandbox.clone(project, 'clone');
  const repository = await openRepository(clone.root);
  await openReview(repository, { kind: 'branch', branch: 'origin/topic' });
  project.git('branch', '-m', 'topic', 'better');
  clone.git('fetch', '-q', '--prune');
  expect(await listReviews(repository)).toMatchObject([{ name: 'origin/better' }]);
  project.git('merge', '-q', 'better');
  project.git('branch', '-d', 'better');
  clone.git('remote', 'set-head', 'origin', '--delete');
  clone.git('fetch', '-q', '--prune');
  expect(await listReviews(repository)).toMatchObject([{ name: 'origin/better', tip: null }]);
});

test('a closed review with comments is listed, and keeps them when its branch is renamed', async () => {
  const { project, repository } = await onTopic({ a: 'a\n' }, { b: 'b\n' });
  const { to } = await openReview(repository, topic);
  const lines = { path: 'b', side: 'new', commit: to, startLine: 1, endLine: 1 } as const;
  const { id } = await startComment(repository, { review: 'topic', lines, suggests: false });
  closeReview(repository, 'topic');
  expect(listClosedWithComments(repository)).toMatchObject([{ name: 'topic', openComments: 1 }]);
  project.git('branch', '-m', 'better');
  project.commit('More', { c: 'c\n' });
  await openReview(repository, { kind: 'branch', branch: 'better' });
  expect(listComments(repository, 'better').comments).toMatchObject([{ id }]);
});

test('comments follow their lines through a rebase, a rename and a move, also after git gc', async () => {
  const moved = 'function moved() {\n  return 1;\n}\n';
  const { project, rebase, repository } = await onTopic(
    { a: text('a'), b: text('b') },
    { a: text('a', { 10: 'stays', 20: 'goes' }), b: `${text('b')}${moved}`, c: text('c') },
  );
  const { from, to } = await openReview(repository, topic);
  const lines = [
    ['a', 'new', 10],
    ['a', 'old', 10],
    ['a', 'new', 20],
    ['a', 'new', 25],
    ['b', 'new', 32],
    ['c', 'new', 5],
  ] as const;
  const comments = [];
  for (const [path, side, line] of lines) {
    const where = { path, side, commit: side === 'new' ? to : (from ?? ''), startLine: line, endLine: line };
    comments.push(await startComment(repository, { review: 'topic', lines: where, suggests: false }));
  }
  rebase({ a: `top\n${text('a')}` });
  project.write({ a: project.read('a').replace('goes', 'went').replace('a 25\n', ''), b: text('b') });
  project.write({ c: null, 'd/c': `top\ntop\n${text('c')}`, e: `// e\n${moved}` }).git('add', '--all');
  project.git('commit', '-q', '--amend', '--no-edit');
  const ends = await openReview(repository, topic);
  const places = async () =>
    Object.values(await placeComments(repository, comments, ends)).map(
      (place) => place && `${place.path} ${place.side} ${place.startLine} ${place.state}`,
    );
  const expected = [
    'a new 11 same',
    'a old 11 same',
    null,
    'a old 26 removed',
    'e new 3 same',
    'd/c new 7 same',
  ];
  expect(await places()).toEqual(expected);

  project.git('update-ref', '-d', 'ORIG_HEAD');
  project.git('reflog', 'expire', '--expire=now', '--all');
  project.git('gc', '-q', '--prune=now');
  expect(await places()).toEqual(expected);
});

test('a comment keeps its citations and what is half typed, and damage to another does not touch it', async () => {
  const { repository } = await onTopic({ 'src/up.ts': text('up') }, { a: 'one\r\ntwo' });
  const { to } = await openReview(repository, topic);
  const review = 'topic';
  const lines = { path: 'a', side: 'new', commit: to, startLine: 1, endLine: 2 } as const;
  const start = () => startComment(repository, { review, lines, suggests: true });
  const [{ id, typing }, damaged, deleted] = [await start(), await start(), await start()];
  expect(typing).toEqual({ body: '', suggestion: 'one\ntwo' });
  const saved = { body: 'See up.ts:3-4, not up.ts:99 or localhost:80.', suggestion: null };
  await saveComment(repository, { review, id, text: saved, tip: to });
  keepTyping(repository, { review, id, typing: { body: 'Half', suggestion: '' } });
  changeComment(repository, { review, id: deleted.id }, { deletedAt: Date.now() });
  for (const name of [`${damaged.id}.json`, 'review.json'])
    writeFileSync(join(reviewFolder(repository, review), name), '{"version": 1, "comm');

  await openReview(repository, topic);
  const { comments, unreadable } = listComments(repository, review);
  expect(comments).toMatchObject([{ id, text: saved, typing: { body: 'Half' } }]);
  expect(unreadable.map((path) => readFileSync(path, 'utf8'))).toEqual(['{"version": 1, "comm']);
  const cited = Object.values(comments[0]?.citations ?? {}).flatMap((uri) => parseCitation(uri) ?? []);
  expect(await Promise.all(cited.map((citation) => checkCitation(repository, citation)))).toMatchObject([
    { state: 'current', path: 'src/up.ts', startLine: 3, endLine: 4 },
  ]);
});

test('a suggestion is applied to its lines in the working file, with its line ends, and can be undone', async () => {
  const { project, repository } = await onTopic({ other: 'x\n' }, { a: '\uFEFFone\r\ntwo\r\nthree' });
  const { to } = await openReview(repository, topic);
  const lines = { path: 'a', side: 'new', commit: to, startLine: 2, endLine: 3 } as const;
  const started = await startComment(repository, { review: 'topic', lines, suggests: true });
  const comment = { ...started, text: { body: '', suggestion: '2\n2½\n3' } };
  const dirty = '\uFEFFzero\r\none\r\ntwo\r\nthree';
  project.write({ a: dirty });
  await applySuggestion(repository, comment);
  expect(project.read('a')).toBe('\uFEFFzero\r\none\r\n2\r\n2½\r\n3');
  await expect(applySuggestion(repository, comment)).rejects.toMatchObject({ code: 'stale' });
  await undoLast(project);
  expect(project.read('a')).toBe(dirty);
});
