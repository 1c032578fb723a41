import { expect, test } from 'vitest';
import { emptyTrail, fill, forget, placeOf, reviveTrail, step, visit } from './places';

const commit = { kind: 'commit', id: 'a' };
const conflict = { kind: 'conflict', path: 'a.txt' };
const inHistory = fill(emptyTrail, 'history', commit);
const atCard = visit(inHistory, { workspace: 'history', view: commit, cover: { kind: 'activity' } });
const atConflict = visit(atCard, { workspace: 'changes', view: conflict }, true);
const known = { isView: () => true, workspaces: ['changes', 'history'] };

test('Back crosses workspaces, and each keeps its view', () => {
  const back = step(atConflict, -1);
  expect(placeOf(back)).toEqual(placeOf(atCard));
  expect(back.views).toEqual({ history: commit, changes: conflict });
  expect(placeOf(step(back, 1)).workspace).toBe('changes');
  expect(step(inHistory, -1)).toBe(inHistory);
});

test('a default view neither switches workspace nor replaces a choice', () => {
  expect(placeOf(fill(inHistory, 'changes', conflict))).toEqual({ workspace: 'history', view: commit });
  expect(fill(inHistory, 'history', { kind: 'commit', id: 'b' })).toBe(inHistory);
});

test('forgetting a plan and its conflicts returns to the place before them', () => {
  const { places, at, views } = forget(atConflict, ({ kind }) => kind !== 'commit');
  expect({ places, at, views }).toEqual({ ...inHistory, views: { history: commit } });
});

test('a saved trail comes back, without what this release cannot show', () => {
  const saved = JSON.parse(JSON.stringify(atConflict));
  expect(reviveTrail(saved, known)).toEqual(atConflict);
  expect(placeOf(reviveTrail(saved, { ...known, isView: ({ kind }) => kind !== 'conflict' }))).toEqual(
    placeOf(atCard),
  );
  for (const damaged of [undefined, { ...saved, places: [null] }, { ...saved, views: { explore: commit } }])
    expect(reviveTrail(damaged, known)).toBe(emptyTrail);
  expect(placeOf(reviveTrail({ ...saved, at: 99 }, known)).workspace).toBe('history');
});
