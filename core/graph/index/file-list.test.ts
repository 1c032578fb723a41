import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { ListedFile } from './chunk';
import { FileList, FileListBuilder } from './file-list';

const many = Array.from({ length: 1500 }, (_, index): ListedFile => [`src/${index}.ts`, `hash${index}`]);
const filesOf = (list: FileList) => list.chunks.flatMap((chunk) => chunk.files());

function listOf(files: Iterable<ListedFile>): FileList {
  const builder = new FileListBuilder();
  for (const file of files) builder.add(file);
  return builder.finish();
}

test('a list that was changed equals the one that is made afresh, in whatever order its files come', () => {
  const path = fc.oneof(
    fc.nat(2000).map((index) => `src/${index}.ts`),
    fc.constantFrom('a.ts', 'z.ts', 'src/\uff5e.ts', 'src/😀.ts', 'src/line\n.ts'),
  );
  const changes = fc.uniqueArray(fc.tuple(path, fc.constantFrom('new', undefined)), {
    selector: ([changed]) => changed,
    maxLength: 300,
    size: 'max',
  });
  fc.assert(
    fc.property(changes, (some) => {
      const expected = new Map(many);
      for (const [changed, hash] of some) hash ? expected.set(changed, hash) : expected.delete(changed);
      const list = listOf(many).with(some);
      expect([...list.paths()]).toEqual([...expected.keys()].sort());
      expect(some.map(([changed]) => list.hashOf(changed))).toEqual(some.map(([, hash]) => hash));
      expect(list.equals(listOf(expected))).toBe(true);
    }),
    { seed: 1, numRuns: 20 },
  );
});

test('a changed file makes one new chunk, and the others are shared', () => {
  const before = listOf(many);
  const after = before.with([['src/700.ts', 'edited']]);
  expect(before.chunks.length).toBeGreaterThan(5);
  expect(after.chunks.filter((chunk) => !before.chunks.includes(chunk))).toHaveLength(1);
  expect(filesOf(new FileList().with([['a.ts', 'hash']]).with([['a.ts', undefined]]))).toEqual([]);
});
