import { expect, test } from 'vitest';
import type { GraphCommit } from '../../core/schemas/plan';
import { layOutGraph } from './graph-layout';

function commit(id: string, parents: string[], fate: GraphCommit['fate'] = 'kept', refs: string[] = []) {
  return { id, parents, fate, refs, subject: id, author: '', email: '', date: '' };
}

/** `name1` to `name<length>`, newest first. */
function line(name: string, length: number, onto: string, fate: GraphCommit['fate']) {
  return Array.from({ length }, (_, index) =>
    commit(`${name}${index + 1}`, [index === 0 ? onto : `${name}${index}`], fate),
  ).reverse();
}

function places(commits: GraphCommit[]) {
  return Object.fromEntries(
    layOutGraph(commits).dots.map(({ commit: { id }, column, lane, count }) => [id, { column, lane, count }]),
  );
}

const base = commit('base', ['older']);

test('commits that will move lie above those that stay, even in a straight line', () => {
  expect(places([...line('copy', 2, 'main1', 'new'), ...line('main', 1, 'base', 'kept'), base])).toEqual({
    base: { column: 0, lane: 0, count: 1 },
    main1: { column: 1, lane: 0, count: 1 },
    copy1: { column: 2, lane: 1, count: 1 },
    copy2: { column: 3, lane: 1, count: 1 },
  });
});

test('a long run folds, but never hides a conflict or a branch', () => {
  const commits = [
    ...line('later', 20, 'clash', 'unforeseen'),
    commit('clash', ['stacked'], 'conflict'),
    commit('stacked', ['copy30'], 'new', ['stacked']),
    ...line('copy', 30, 'base', 'new'),
    base,
  ];
  expect(layOutGraph(commits).dots.map(({ commit: { id }, count }) => `${id}×${count}`)).toEqual([
    'base×1',
    'copy30×30',
    'stacked×1',
    'clash×1',
    'later19×19',
    'later20×1',
  ]);
});

test('a new merge is joined to both sides', () => {
  const { dots } = layOutGraph([
    commit('merge', ['ours1', 'theirs6'], 'new'),
    ...line('ours', 1, 'base', 'kept'),
    ...line('theirs', 6, 'base', 'kept'),
    base,
  ]);
  expect(dots.at(-1)?.parents.map(({ commit: { id }, lane }) => [id, lane])).toEqual([
    ['ours1', 0],
    ['theirs6', 1],
  ]);
});

test('side branches of old merges are left out, except the one that leads to the shared commit', () => {
  const { dots, simplified } = layOutGraph([
    commit('tip', ['joined', 'side']),
    commit('side', ['joined']),
    commit('joined', ['unrelated', 'base']),
    commit('unrelated', []),
    base,
  ]);
  expect(dots.map(({ commit: { id }, parents }) => [id, parents.length])).toEqual([
    ['base', 0],
    ['joined', 1],
    ['tip', 1],
  ]);
  expect(simplified).toBe(true);
});

test('a line that was cut short is joined to the shared commit across a gap', () => {
  const { dots } = layOutGraph([...line('main', 2, 'not-drawn', 'kept'), base]);
  expect(dots.map(({ column, lane, afterGap }) => [column, lane, afterGap])).toEqual([
    [0, 0, false],
    [1, 0, true],
    [2, 0, false],
  ]);
});
