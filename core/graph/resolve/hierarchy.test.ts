import { expect, test } from 'vitest';
import { callersOf, graphOf } from '../../../testing/graph';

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
