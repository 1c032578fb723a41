import { expect, test } from 'vitest';
import { callersOf, graphOf } from '../../../testing/graph';

const broken = {
  'a.ts': `export class Shop {
  before() {}
  broken() {
    if (open( {
    save(1);
  }
  after() {}
}
export function last() {}`,
  'a.py': `class Shop:
    def before(self): pass
    def broken(self):
        x = [open(1,
        save(1)
    def after(self): pass

def last(): pass`,
  'A.java': `class Shop {
  void before() {}
  void broken(int one,
              int other) {
    if (open( {
    save(1);
  }
  void after() {}
}
class last {}`,
  'a.kt': `class Shop {
  fun before() {}
  fun broken() {
    if (open( {
    save(1)
  }
  fun after() {}
}
fun last() {}`,
};

test.each(Object.entries(broken))(
  '%s keeps the declarations around a statement that does not parse',
  async (path, text) => {
    const graph = await graphOf({ [path]: text });
    expect(graph.file(path)).toMatchObject({ hasErrors: true, skipped: undefined });
    expect(graph.symbols().map(({ id }) => id.slice(path.length + 1))).toEqual([
      'Shop',
      'Shop.before',
      'Shop.broken',
      'Shop.after',
      'last',
    ]);
  },
);

test('a call in a statement that was left out is a possible one', async () => {
  const graph = await graphOf({
    'a.ts': `import { save } from './b';\nfunction broken() {\n  if (save(1 {\n}\nfunction after() {\n  save(2);\n}\n`,
    'b.ts': 'export function save(n: number) {}',
  });
  expect(callersOf(graph, 'save')).toEqual(['a.ts:3?', 'a.ts:6']);
});

test('a file that is mostly errors still gives what it can', async () => {
  const graph = await graphOf({
    'a.ts': `export function kept() {}\n${')( => ]] <<< ?? :: @@\n'.repeat(30)}`,
  });
  expect(graph.file('a.ts')).toMatchObject({ hasErrors: true, skipped: undefined });
  expect(graph.symbols().map(({ name }) => name)).toEqual(['kept']);
});
