import { expect, test } from 'vitest';
import { callersOf, graphOf } from '../../../testing/graph';
import { markedCalls } from '../../../testing/marked-calls';

test('a call on a union is a call of the method in each of its types', async () => {
  const graph = await graphOf({
    'a.py': 'class A:\n  def n(self): pass\nclass B:\n  def n(self): pass\ndef f(x: A | B): return x.n()',
    'a.ts': 'class C { n() {} }\nclass D { n() {} }\nexport const f = (x: C | D) => x.n()',
  });
  expect(['A.n', 'B.n', 'C.n', 'D.n'].flatMap((name) => callersOf(graph, name))).toEqual([
    'a.py:5',
    'a.py:5',
    'a.ts:3',
    'a.ts:3',
  ]);
});

test('generic call signatures with no semicolons are read, and give a callback its types', async () => {
  const { graph, found, marked } = await markedCalls({
    'app.ts': `export type * from './types'
      class Context<in out E> { json() {} }
      type Handler<E> = (c: Context<E>) => void
      interface Get<E> {
        <P extends string>(handler: Handler<E>): App
        // With a path.
        <P extends string>(path: P, handler: Handler<E>): App
        <
          P extends string,
        >(path: P, ...handlers: [Handler<E>, Handler<E>]): App
      }
      class App { get!: Get<{}> }
      async function load<T>(): Promise<Context<T>> {}
      const app = new App()
      app.get('/x', (c) => c.json()) // -> App.get Context.json
      app.get((c) => c.json()).get('/y', guard, (c) => c.json()) // -> App.get Context.json App.get Context.json
      const context = await load<string>() // -> load
      context.json() // -> Context.json`,
  });
  expect(graph.file('app.ts')?.hasErrors).toBe(false);
  expect(found).toEqual(marked);
});

test.each([
  "const real = await load<typeof import('./b')>()",
  "export { a } from './a.json' with { type: 'json' }",
  'class A { static accessor a = 1 }',
  "let all: import('./b').Item<string>[]",
  'interface A { a: 1\n  in2?: number\n  with(using: string): (any) => void }',
  'type A = { a: string\n  b: string\n  <T>(a: T): T }',
])('the grammar is helped to read %s', async (source) => {
  expect((await graphOf({ 'a.ts': source })).file('a.ts')?.hasErrors).toBe(false);
});

test('a lazily imported component is called where it is rendered', async () => {
  const graph = await graphOf({
    'card.tsx': 'export default function Card() {}',
    'page.tsx': "const Later = lazy(() => import('./card'))\nexport const page = <Later />",
  });
  expect(callersOf(graph, 'Card')).toEqual(['page.tsx:2']);
});

test('a function is called through its wrappers and other names', async () => {
  const graph = await graphOf({
    'card.tsx': `function Card() {}
      export function save() {}
      export const later = debounce(save), same = save, other = register(save)
      export default connect(state)(memo(Card))`,
    'page.tsx': `import Tile, { later, same, other, save } from './card'
      export const page = <Tile />
      later(); same()
      other()
      function run() { const local = save; local() }`,
    'a.py': 'def job(a): pass\nquick = functools.partial(job, 1)\nquick()',
    'a.go': 'package a\nfunc work() {}\nvar Work = work\nfunc f() { Work() }',
  });
  expect(['Card', 'job', 'work'].flatMap((name) => callersOf(graph, name))).toEqual([
    'page.tsx:2',
    'a.py:3',
    'a.go:4',
  ]);
  expect(callersOf(graph, 'save')).toEqual(['page.tsx:3', 'page.tsx:3', 'page.tsx:4?', 'page.tsx:5']);
});

test('Python follows type variables, special methods and `isinstance`', async () => {
  const graph = await graphOf({
    'a.py': `T = TypeVar('T')
class Item:
  def save(self): pass
class Stack(Generic[T]):
  def __getitem__(self, at) -> T: pass
def first(items: list[T]) -> T: pass
def f(stack: Stack[Item], items: list[Item], other):
  stack[0].save()
  first(items).save()
  if isinstance(other, Item): other.save()
  other.save()`,
  });
  expect(callersOf(graph, 'save')).toEqual(['a.py:8', 'a.py:9', 'a.py:10', 'a.py:11?']);
});

test('a decorated function has the members of what its decorator returns', async () => {
  const graph = await graphOf({
    'a.py': `class Group:
  def command(self): pass
def group() -> Callable[..., Group]: pass
@group()
def cli(): pass
cli.command()`,
  });
  expect(callersOf(graph, 'command')).toEqual(['a.py:6']);
});

test('a type guard keeps the options that are narrower than its type, and a failed one drops them', async () => {
  const graph = await graphOf({
    'a.ts': `interface Source { read(): void }
      class Disk implements Source { read() {} } class Net implements Source { read() {} }
      declare function isSource(value: unknown): value is Source
      export function f(value: Disk | string) { if (isSource(value)) value.read(); sql<number>\`1\` }`,
    'a.py':
      'class A:\n  def n(self): pass\nclass B:\n  def n(self): pass\ndef f(x: A | B):\n  if isinstance(x, A): return\n  x.n()',
  });
  expect(['Disk.read', 'Net.read', 'A.n', 'B.n'].map((name) => callersOf(graph, name))).toEqual([
    ['a.ts:4'],
    [],
    [],
    ['a.py:7'],
  ]);
  expect(graph.unresolvedIn('a.ts')).toMatchObject([{ name: 'sql', kind: 'call' }]);
});

test('in Go, an embedded method implements an interface for the type that embeds it, and overrides nothing', async () => {
  const graph = await graphOf({
    'a.go': `package a
      type Node interface { Next(); Kind() }
      type Base struct{}; func (Base) Next() {}
      type Text struct{ Base }; func (Text) Kind() {}
      type Own struct{ Base }; func (Own) Next() {}
      func walk(node Node) { node.Next() }
      func direct(base Base) { base.Next() }`,
  });
  expect([callersOf(graph, 'Base.Next'), callersOf(graph, 'Own.Next')]).toEqual([['a.go:6', 'a.go:7'], []]);
});

test('Rust follows `Deref`, generic blocks, macros, `From` and traits of external types', async () => {
  const { found, marked } = await markedCalls({
    'src/lib.rs': `struct Item; impl Item { fn save(&self) {} }
      struct Holder(Item); impl Deref for Holder { type Target = Item; }
      struct Stack<T>(T); impl<U> Stack<U> { fn top(&self) -> &U {} }
      struct Error; impl From<Item> for Error { fn from(a: Item) {} } impl From<Holder> for Error { fn from(a: Holder) {} }
      use std::path::Path; trait Clean { fn clean(&self); } impl Clean for Path { fn clean(&self) {} }
      fn f(holder: Holder, stack: Stack<Item>, path: &Path) {
        holder.save(); // -> Item.save
        stack.top().save(); // -> Stack.top Item.save
        assert!(vec![Item].iter().all(|item| item.save())); // -> Item.save
        Error::from(holder); // -> Error.from~2
        path.clean(); // -> Path.clean
      }`,
  });
  expect(found).toEqual(marked);
});
