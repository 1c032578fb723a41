import { expect, test } from 'vitest';
import { callersOf, graphOf, symbolOf } from '../../../testing/graph';

test.each([
  [
    'A.java',
    'class A { private void hidden() {} void open() {} void run() { hidden(); open(); } }',
    'class B extends A { private void hidden() {} void open() {} }',
  ],
  [
    'a.php',
    '<?php class A { private function hidden() {} function open() {} function run() { $this->hidden(); $this->open(); } }',
    'class B extends A { private function hidden() {} function open() {} }',
  ],
  [
    'A.cs',
    'class A { public void hidden() {} public virtual void open() {} void run() { hidden(); open(); } }',
    'class B : A { public new void hidden() {} public override void open() {} }',
  ],
  [
    'a.cpp',
    'struct Top { virtual void open(); }; struct A : Top { void hidden() {} void open() {} void run() { hidden(); open(); } };',
    'struct B : A { void hidden() {} void open() {} };',
  ],
])(
  '%s: a call reaches an override, and not a method that only hides its namesake',
  async (path, base, derived) => {
    const graph = await graphOf({ [path]: `${base}\n${derived}` });
    expect([callersOf(graph, 'B.open'), callersOf(graph, 'B.hidden')]).toEqual([[`${path}:1`], []]);
  },
);

test('a subtype is found through an alias, a wrapper and a variable', async () => {
  const graph = await graphOf({
    'base.ts': 'export class Base {}',
    'renamed.ts': "import { Base as Root } from './base'\nclass Renamed extends Root {}",
    'wrapped.ts': "import { Base } from './base'\ninterface Wrapped extends Partial<Base> {}",
    'held.ts': "import { Base } from './base'\nconst Parent = Base\nclass Held extends Parent {}",
    'user.ts': "import { Base } from './base'\nclass User extends Array<Base> {}",
  });
  const names = graph.subs(symbolOf(graph, 'Base')).map(({ name }) => name);
  expect(names.sort()).toEqual(['Held', 'Renamed', 'Wrapped']);
});

test('a mixin is a base even if the use of its name is resolved first', async () => {
  const graph = await graphOf({ 'a.rb': 'module Shared\nend\nmodule User\n  include Shared\nend\n' });
  graph.usesIn('a.rb');
  expect(graph.supers(symbolOf(graph, 'User')).map(({ name }) => name)).toEqual(['Shared']);
});

test('a class is constructed by a `new()` in a file that never names it', async () => {
  const graph = await graphOf({
    'Level.cs':
      'class Level { public Level(int n) {} }\nclass Log { public static void Use(Level level) {} }',
    'App.cs': 'class App { void Run() { Log.Use(new(1)); } }',
  });
  expect(callersOf(graph, 'Level.Level')).toEqual(['App.cs:1']);
});

test('files with the same content are resolved each in its own place', async () => {
  const [barrel, method] = ["export { f } from './inner'", 'package p\nfunc (t T) Run() { t.stop() }'];
  const type = (note: string) => `package p // ${note}\ntype T struct{}\nfunc (T) stop() {}`;
  const graph = await graphOf({
    'index.ts': barrel,
    'inner/index.ts': barrel,
    'inner/inner.ts': 'export function f() {}',
    'user.ts': "import { f } from './index'\nf()",
    ...{ 'a/run.go': method, 'a/t.go': type('one'), 'b/run.go': method, 'b/t.go': type('two') },
  });
  expect(graph.usesIn('user.ts').map(({ to }) => to.path)).toEqual(['inner/inner.ts', 'inner/inner.ts']);
  expect([callersOf(graph, 'a/t.go#T.stop'), callersOf(graph, 'b/t.go#T.stop')]).toEqual([
    ['a/run.go:2'],
    ['b/run.go:2'],
  ]);
});
