import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diverged } from '../../testing/diverged';
import { fuzzing } from '../../testing/fuzz';
import { sandbox } from '../../testing/isolate';
import { findConflicts } from '../schemas/conflict-markers';
import { openRepository } from '../settings/trust';
import { withDistinctMarkers } from './distinct-markers';
import { readConflict } from './file';
import { resolveConflict } from './resolve';

const conflictsIn = ({ result, markerSize }: { result: string; markerSize: number }) =>
  findConflicts(result.split(/\r?\n/), markerSize);

test.each(['\n', '\r\n'])(
  'a heading on our side stays whole, also after saving half of it (%j)',
  async (end) => {
    const text = (...lines: string[]) => ['Intro', ...lines, 'End', ''].join(end);
    const git = diverged(sandbox, {
      base: { a: text() },
      main: { a: text('Other') },
      feature: { a: text('Setup', '=======', 'see below') },
    });
    git.gitStops('merge', 'main');
    const repository = await openRepository(git.root);
    const expected = { ours: ['Setup', '=======', 'see below'], theirs: ['Other'] };
    const first = await readConflict(repository, 'a');
    expect(conflictsIn(first)).toMatchObject([expected]);

    const edited = first.result.replace('Other', 'Changed');
    await resolveConflict(repository, 'a', first.version, { kind: 'text', text: edited, resolved: false });
    expect(conflictsIn(await readConflict(repository, 'a'))).toMatchObject([
      { ...expected, theirs: ['Changed'] },
    ]);
  },
);

test('a conflict that was edited elsewhere is still found', () => {
  const sides = { base: 'T\n=======\n', ours: 'T\n=======\na\n', theirs: 'T\n=======\nb\n' };
  const onDisk = 'T\n=======\n<<<<<<< HEAD\nx\n=======\ny\n>>>>>>> main\n';
  expect(conflictsIn(withDistinctMarkers(onDisk, sides, 7))).toMatchObject([{ ours: ['x'], theirs: ['y'] }]);
});

const lookalikes = ['=======', '=======', '<<<<<<< HEAD', '>>>>>>> main', '|||||||', '======= x', '', 'same'];
const passage = fc.array(fc.oneof(fc.constantFrom(...lookalikes), fc.nat(99).map(String)), { maxLength: 4 });
const places = fc.array(fc.record({ shared: passage, base: passage, main: passage, feature: passage }), {
  minLength: 1,
  maxLength: 3,
});

test.each(['merge', 'diff3', 'zdiff3'])('in the %s style, the sides are those that Git finds', (style) => {
  const files = fc.sample(places, fuzzing(150));
  const version = (side: 'base' | 'main' | 'feature') =>
    Object.fromEntries(
      files.map((parts, name) => [
        `${name}.txt`,
        parts
          .flatMap((part, index) => [...part.shared, `place ${index}`, ...part[side]])
          .map((line) => `${line}\n`)
          .join(''),
      ]),
    );
  const [base, theirs, ours] = [version('base'), version('main'), version('feature')];
  const git = diverged(sandbox, { base, main: theirs, feature: ours });
  const mergedWith = (size: number) => {
    git.write({ '.git/info/attributes': `* conflict-marker-size=${size}\n` });
    git.gitStops('-c', `merge.conflictStyle=${style}`, 'merge', 'main');
    const results = Object.keys(base).map((name) => git.read(name));
    git.git('merge', '--abort');
    return results;
  };
  // Markers this long are like no line of the files.
  const [plain, judged] = [mergedWith(7), mergedWith(40)];
  for (const [index, name] of Object.keys(base).entries()) {
    const sides = { base: base[name], ours: ours[name], theirs: theirs[name] };
    expect(conflictsIn(withDistinctMarkers(plain[index], sides, 7)), judged[index]).toEqual(
      conflictsIn({ result: judged[index], markerSize: 40 }),
    );
  }
});
