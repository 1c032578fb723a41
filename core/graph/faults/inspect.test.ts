import { expect, test } from 'vitest';
import { queryContext } from '../../../testing/graph';
import { sandbox } from '../../../testing/isolate';
import { english } from '../../schemas/message';
import { openRepository } from '../../settings/trust';
import { findBreaks } from '../review/breaks';
import { reviewChanges } from '../review/review';

/** Commits the files, and then each with its replacements, and lists the risks by their sites. */
async function risksOf(files) {
  const project = sandbox.repository();
  const version = (edit) =>
    Object.fromEntries(Object.entries(files).map(([path, [text, ...change]]) => [path, edit(text, change)]));
  const from = project.commit(
    'Before',
    version((text) => text),
  );
  const to = project.commit(
    'After',
    version((text, [old, now]) => (old ? text.replaceAll(old, now) : text)),
  );
  const context = queryContext(await openRepository(project.root));
  const { risks } = await reviewChanges(context, { comparison: { kind: 'commits', from, to } });
  return risks
    .flatMap(({ severity, kind, sites }) =>
      sites.map(({ path, line }) => `${path}:${line} ${severity} ${kind}`),
    )
    .sort();
}

test('in TypeScript', async () => {
  expect(
    await risksOf({
      'async.ts': [
        'export function load() { return 1; }\nconst total = load() + 1;\nvoid load();\n',
        'export function',
        'export async function',
      ],
      'count.ts': ['export function add(a: number) {}\nadd(1);\n', 'add(1)', 'add(1, 2)'],
      'field.ts': [
        'export interface A { id: string }\nexport const idOf = (a: A) => a.id;\n',
        'id: string',
        'key: number',
      ],
      'global.ts': [
        'export const copy = (a: object) => a;\n',
        '=> a',
        '=> structuredClone(a) as Awaited<object>',
      ],
      'member.ts': [
        'interface Job { run(): void }\nclass Nap implements Job { run() {} }\nconst job: Job = { run() {} };\n',
        'void }',
        'void; stop(): void; pause?(): void }',
      ],
      'name.ts': ['export function f(total: number) {\n  return total;\n}\n', 'return total', 'return totl'],
      'result.ts': [
        'export function size(): number { throw 0; }\nexport const twice = size() * 2;\n',
        '(): number',
        '(): string',
      ],
    }),
  ).toEqual([
    'async.ts:2 high caller_left_behind',
    'count.ts:2 high wrong_arguments',
    'field.ts:2 high removed_in_use',
    'member.ts:2 high missing_member',
    'member.ts:3 high missing_member',
    'name.ts:2 high undefined_name',
    'result.ts:2 medium caller_left_behind',
  ]);
});

test('in Python', async () => {
  const job =
    'from abc import ABC, abstractmethod\nclass Job(ABC):\n    pass\nclass Nap(Job):\n    pass\nNap()\n';
  expect(
    await risksOf({
      'abstract.py': [job, '(ABC):\n    pass', '(ABC):\n    @abstractmethod\n    def run(self): ...'],
      'imported.py': ['import os\ndef f():\n    return os.getcwd()\n', 'import os', 'import sys'],
      'keyword.py': ['def send(to, *, body=1): ...\nsend(1)\n', 'send(1)', 'send(1, text=2)'],
      'sound.py': ['def send(to, **rest): ...\nsend(1)\n', 'send(1)', 'send(to=len([]), text=2)'],
      'unbound.py': ['class A:\n    def run(self, a): ...\nx = A()\n', 'x = A()', 'x = A()\nA.run(x, 1)'],
      'waited.py': ['def save(): ...\ndef run():\n    save()\n', 'def save', 'async def save'],
    }),
  ).toEqual([
    'abstract.py:5 high missing_member',
    'imported.py:3 high undefined_name',
    'keyword.py:2 high wrong_arguments',
    'waited.py:3 high caller_left_behind',
  ]);
});

test('in Go, Java and Rust', async () => {
  expect(
    await risksOf({
      'a/a.go': [
        'package a\nfunc size() int { panic(1) }\nfunc f() int {\n\tn := size()\n\treturn n\n}\n',
        'size() int',
        'size() (int, error)',
      ],
      'b/b.go': [
        'package b\ntype Job interface { Run() }\ntype nap struct{}\nfunc (nap) Run() {}\nvar _ Job = nap{}\n',
        'Run() }',
        'Run(); Stop() }',
      ],
      'Job.java': [
        'interface Job { void run(); }\n',
        'run();',
        'run(); void stop(); default void pause() {}',
      ],
      'Nap.java': [
        'class Nap implements Job {\n  public void run() {}\n}\nabstract class Base implements Job {}\n',
      ],
      'Pay.java': [
        'class Pay {\n  void pay(int a) {}\n  void pay(String a) {}\n  void f() { pay(1); }\n}\n',
        'void pay(int a) {}',
        '',
      ],
      'Shop.java': ['class Shop {\n  public int total() { return 1; }\n}\n', 'public', 'private'],
      'Till.java': ['class Till {\n  int f(Shop shop) { return shop.total(); }\n}\n'],
      'src/lib.rs': [
        '#[derive(Clone)]\nstruct A;\nimpl A {\n    fn size(&self) -> u8 { 1 }\n}\nfn f(a: A) -> u8 { a.size() }\n',
        'fn size(&self) -> u8 { 1 }',
        '',
      ],
    }),
  ).toEqual([
    'Nap.java:1 high missing_member',
    expect.stringMatching(/^Pay.java:4 \w+ caller_left_behind$/),
    'Till.java:2 high removed_in_use',
    'a/a.go:4 high caller_left_behind',
    'b/b.go:3 high missing_member',
    expect.stringMatching(/^src\/lib.rs:6 \w+ removed_in_use$/),
  ]);
});

test('a merge is broken only by what neither side had', async () => {
  const project = sandbox.repository();
  const library =
    'export function price(item: string) {\n  return item.length * 2;\n}\n\nexport function load() {\n  return 1;\n}\n';
  const base = project.commit('Base', { 'lib.ts': library });
  const one = project.commit('Rename', {
    'lib.ts': library.replace('price', 'cost').replace('function load', 'async function load'),
  });
  project.git('switch', '--quiet', '--detach', base);
  const two = project.commit('Use', {
    'use.ts': "import { price, load, never } from './lib';\nprice('tea');\nload() + 1;\nmissing();\n",
  });
  project.git('merge', '--quiet', one);
  const result = project.git('rev-parse', 'HEAD');
  const context = queryContext(await openRepository(project.root));
  for (const [onto, other] of [
    [one, two],
    [two, one],
  ]) {
    const { breaks } = await findBreaks(context, { onto, other, result });
    expect(breaks.map(({ line, message }) => `${line} ${english(message)}`)).toEqual([
      '2 price was renamed to cost, and is still used by its old name.',
      '3 load is asynchronous now, and these calls do not wait for it.',
      '1 price was renamed to cost, and is still used by its old name.',
    ]);
  }
});

test('a parameter may widen to a base class, but not narrow from one', async () => {
  const code = (type: string) =>
    `class App: ...\nclass Shop(App): ...\ndef run(app: ${type}): ...\ndef main(app):\n    run(app)\n`;
  expect(
    await risksOf({
      'wider.py': [code('Shop'), 'app: Shop', 'app: App'],
      'own.py': [
        'from typing import Self\nclass A:\n    def copy(self) -> A: ...\ndef f(a: A):\n    return a.copy()\n',
        '-> A',
        '-> Self',
      ],
      'narrower.py': [code('App'), 'app: App', 'app: Shop'],
    }),
  ).toEqual([expect.stringMatching(/^narrower.py:5 medium/)]);
});

test('a result type is named as it is written', async () => {
  const project = sandbox.repository();
  const code = (type: string) => ({
    'a.py': `def size() -> ${type}: ...\n\ndef twice():\n    return size() * 2\n`,
  });
  const [from, to] = [
    project.commit('Before', code('int | None')),
    project.commit('After', code('dict[str, bytes]')),
  ];
  const context = queryContext(await openRepository(project.root));
  const { risks } = await reviewChanges(context, { comparison: { kind: 'commits', from, to } });
  expect(risks.map(({ message }) => english(message))).toEqual([
    'size gives dict[str, bytes] now, and these calls were written for int | None.',
  ]);
});

test('sound code that looks wrong raises nothing that is high', async () => {
  expect(
    await risksOf({
      'alias.py': ['x = 1\n', 'x = 1', 'type Many[T] = list[T]'],
      'built.ts': ['export {};\n', 'export {};', "import out from './gen/out.js';\nout();"],
      'inject.py': [
        'from di import inject\ndef one(a): ...\none(1)\n',
        'def one(a)',
        '@inject\ndef one(a, db)',
      ],
      'match.py': [
        'def f(x):\n    pass\n',
        'pass',
        'match x:\n        case [y, *more]: return y, more\n        case {"a": y, **rest}: return rest',
      ],
      'raises.py': [
        'import pytest\ndef f(): ...\npass\n',
        'pass',
        'with pytest.raises(TypeError):\n    f(1)',
      ],
      'typed.py': [
        'import typing as t\ndef f(a: t.Optional[int]) -> t.Optional[int]: ...\ndef g():\n    x = f(a)\n',
        't.Optional[int]',
        'int | None',
      ],
    }),
  ).toEqual(['built.ts:1 medium undefined_name', 'inject.py:4 medium caller_left_behind']);
});

test('two sides that each build, and collide in fields, members and names', async () => {
  const project = sandbox.repository();
  const gap = '\n'.repeat(9);
  const files = {
    'd.py':
      'from dataclasses import dataclass\nfrom enum import Enum\n@dataclass\nclass D:\n    a: int\nclass E(Enum):\n    B = 1\nclass P:\n    def size(self): ...\n',
    'src/lib.rs': `struct S {\n    a: u8,\n}${gap}`,
    'a.ts': `export const a = 1;${gap}export const z = 1;\n`,
  };
  const base = project.commit('Base', files);
  const onto = project.commit('One', {
    'd.py': files['d.py']
      .replace('a: int', 'a: int\n    b: int')
      .replace('B =', 'C =')
      .replace('def size', '@property\n    def size'),
    'src/lib.rs': files['src/lib.rs'].replace('u8,', 'u8,\n    b: u8,'),
    'a.ts': `export function helper() {}\n${files['a.ts']}`,
    'g/v.go': 'package g\nfunc Dup() {}\n',
  });
  project.git('switch', '--quiet', '--detach', base);
  const other = project.commit('Two', {
    'u.py': 'from d import D, E, P\nD(1)\nprint(E.B)\nP().size()\n',
    'src/lib.rs': `${files['src/lib.rs']}fn f() -> S { S { a: 1 } }\n`,
    'a.ts': `${files['a.ts']}export function helper() {}\n`,
    'g/u.go': 'package g\nfunc Dup() {}\n',
  });
  project.git('merge', '--quiet', onto);
  const [context, result] = [
    queryContext(await openRepository(project.root)),
    project.git('rev-parse', 'HEAD'),
  ];
  for (const step of [
    { onto, other },
    { onto: other, other: onto },
  ]) {
    const { breaks } = await findBreaks(context, { ...step, result });
    expect(breaks.map(({ path, line }) => `${path}:${line}`).join(' ')).toBe(
      'a.ts:1 a.ts:12 g/u.go:2 g/v.go:2 src/lib.rs:13 u.py:2 u.py:3 u.py:4',
    );
  }
});

test('a type that is only spelled another way, and a second main among scripts, are no risks', async () => {
  expect(
    await risksOf({
      'alias.py': ['Text = str | bytes\ndef put(a: Text): ...\nput("")\n', 'a: Text', 'a: str | bytes'],
      'any.go': [
        'package a\nfunc F() map[string]interface{} { return nil }\nvar _ = len(F())\n',
        'interface{}',
        'any',
      ],
      '_tools/a.go': ['package main\nfunc main() {}\n'],
      '_tools/b.go': ['package main\n// Later\n', '// Later', 'func main() {}'],
    }),
  ).toEqual([]);
});

test('a guessed call is no risk if a standard library has a method of its name', async () => {
  const methods = ['copy', 'enrol'].map((name) => `    def ${name}(self):\n        pass\n`).join('');
  expect(
    await risksOf({
      'context.py': [`class Context:\n${methods}`, '(self)', '(self, deep)'],
      'use.py': ['import context\ndef use(options, other):\n    options.copy()\n    other.enrol()\n'],
    }),
  ).toEqual(['use.py:4 medium caller_left_behind']);
});
