import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sandbox } from '../../testing/isolate';
import { readPatch } from '../git/commands/diff';
import { withWriteLock } from '../git/lock';
import { openRepository } from '../settings/trust';
import { applyLines, discardLines, linesOfHunks, type PickedLines, revertLines } from './apply-lines';
import { stageLines, unstageLines } from './stage-lines';

// The model knows nothing of patches. A file is a list of places, each with the line it had, the line it has, or
// both, and a result is that list with one of the two chosen at each place.
interface Place {
  before: string | null;
  after: string | null;
  picked: boolean;
}

const seed = 20_240_607;
const oddBytes = [
  '',
  '\xe9',
  '\x81\x5c',
  '\xef\xbb\xbf',
  '\\ No newline',
  '@@ -1 +1 @@',
  '--- a',
  '+',
  ' \t',
];

const runs = fc.array(
  fc.record({
    kind: fc.constantFrom('insert', 'delete', 'replace'),
    lines: fc.array(
      fc.record({
        odd: fc.constantFrom(...oddBytes),
        end: fc.constantFrom('\n', '\r\n'),
        picked: fc.boolean(),
      }),
      { minLength: 1, maxLength: 4 },
    ),
    unchangedAfter: fc.constantFrom(1, 2, 9),
  }),
  { minLength: 1, maxLength: 5 },
);

/** Every line is unique, and unchanged lines part the runs, so there is only one way to read the change. */
const places = fc.tuple(runs, fc.constantFrom(null, 'last', 'last\n')).map(([changes, last]) => {
  const unchanged = (line: string): Place => ({ before: line, after: line, picked: false });
  const all = changes.flatMap(({ kind, lines, unchangedAfter }, run) => [
    ...lines.map(({ odd, end, picked }, line) => ({
      before: kind === 'insert' ? null : `${odd}old ${run}.${line}${end}`,
      after: kind === 'delete' ? null : `${odd}new ${run}.${line}${end}`,
      picked,
    })),
    ...Array.from({ length: run < changes.length - 1 ? unchangedAfter : 0 }, (_, line) =>
      unchanged(`same ${run}.${line}${line % 2 ? '\r\n' : '\n'}`),
    ),
  ]);
  return last ? [...all, unchanged(last)] : all;
});

function model(file: readonly Place[], choose: (place: Place) => 'before' | 'after'): Buffer {
  return Buffer.from(file.map((place) => place[choose(place)] ?? '').join(''), 'latin1');
}

function pickedIn(file: readonly Place[]): PickedLines {
  const numbers = (side: 'before' | 'after') =>
    file.filter((place) => place[side] !== null).flatMap(({ picked }, index) => (picked ? [index + 1] : []));
  return { removed: numbers('before'), added: numbers('after') };
}

async function changing() {
  const project = sandbox.repository();
  const repository = await openRepository(project.root);
  const patchOf = (kind: 'staged' | 'unstaged') =>
    readPatch(repository, { kind }, { path: 'f', oldPath: 'f', status: 'modified' });
  return { project, repository, patchOf };
}

test('staging, unstaging and discarding lines give what the model says', async () => {
  const { project, repository, patchOf } = await changing();
  const inIndex = () => project.gitBytes(['cat-file', 'blob', ':f']);
  const property = fc.asyncProperty(places, async (file) => {
    fc.pre(file.some(({ picked }) => picked));
    const [before, after] = [model(file, () => 'before'), model(file, () => 'after')];
    const withoutPicked = model(file, ({ picked }) => (picked ? 'before' : 'after'));
    project.commit('Before', { f: before });
    project.write({ f: after });

    const patch = await patchOf('unstaged');
    const selection = { path: 'f', version: patch.version, ...pickedIn(file) };
    expect(discardLines(after, patch, selection)).toEqual(withoutPicked);
    await withWriteLock(repository, (lock) => stageLines(lock, selection));
    expect(inIndex()).toEqual(model(file, ({ picked }) => (picked ? 'after' : 'before')));

    project.git('add', 'f');
    const { version } = await patchOf('staged');
    await withWriteLock(repository, (lock) => unstageLines(lock, { ...selection, version }));
    expect(inIndex()).toEqual(withoutPicked);
  });
  await fc.assert(property, { seed, numRuns: 40 });
});

test('between any two files, no line is lost, invented or joined to another', async () => {
  const { project, patchOf } = await changing();
  const text = fc.string({ unit: fc.constantFrom('a', 'b', '\n', '\n', '\r\n'), maxLength: 30, size: 'max' });
  const linesIn = (content: string) => content.match(/[^\n]+\n?|\n/g)?.map((line) => line.trimEnd()) ?? [];
  const property = fc.asyncProperty(text, text, fc.infiniteStream(fc.boolean()), async (old, now, coin) => {
    project.write({ f: old }).git('add', 'f');
    project.write({ f: now });
    const patch = await patchOf('unstaged');
    const all = linesOfHunks(patch.hunks);
    expect(applyLines(Buffer.from(old), patch, all).toString()).toBe(now);
    expect(revertLines(Buffer.from(now), patch, all).toString()).toBe(old);

    const toss = () => coin.next().value;
    const some = { removed: all.removed.filter(toss), added: all.added.filter(toss) };
    const expected = [
      ...linesIn(old).filter((_, index) => !some.removed.includes(index + 1)),
      ...linesIn(now).filter((_, index) => some.added.includes(index + 1)),
    ];
    expect(linesIn(applyLines(Buffer.from(old), patch, some).toString()).sort()).toEqual(expected.sort());
  });
  await fc.assert(property, { seed, numRuns: 150 });
});
