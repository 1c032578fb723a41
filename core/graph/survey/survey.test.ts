import { rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { graphOf, queryContext } from '../../../testing/graph';
import { sandbox } from '../../../testing/isolate';
import type { TestRepository } from '../../../testing/sandbox';
import { openRepository } from '../../settings/trust';
import { originOf } from '../index/graph-from';
import * as digests from './digest';
import { endsBatch } from './stored-digests';
import { surveyOf } from './survey';

type Texts = Record<string, string>;
/** The versions of each file, where `null` means that it is absent. The file that uses the others has only one. */
type Versions = Record<string, (string | null)[]>;

const typescript: Versions = {
  'a.ts': [
    'export class A { run() {} }\nexport function go() {}',
    'export class A {}\nexport const go = () => 1',
  ],
  'b.ts': [
    'export class B { run() {} }\nexport function go() {}',
    "import { A } from './a'\nexport class B extends A {}",
  ],
  'barrel.ts': [
    "export { go } from './a'",
    "export { go } from './b'",
    "export * from './a'",
    "export * from './b'",
    null,
  ],
  'barrel/index.ts': ["export { go } from '../b'", null],
  'make.ts': [
    'export function make() { const made = new A(); return made }',
    'export function make() { const made = new B(); return made }',
    'export function make() { return { run() {} } }',
    'export function make() { return list()[0] }\nfunction list(): B[] { return [] }',
  ].map((code) => `import { A } from './a'\nimport { B } from './b'\n${code}`),
  'tsconfig.json': ['a', 'b'].map((name) =>
    JSON.stringify({ compilerOptions: { paths: { lib: [`./${name}.ts`] } } }),
  ),
  'user.ts': [
    "import { go } from './barrel'\nimport { make } from './make'\nimport * as lib from 'lib'\nexport function use() { go(); make().run() }\nexport const other = () => lib.go()",
  ],
};

const others: Versions = {
  'pkg/__init__.py': ['from .one import f', 'from .two import f', 'from .two import *', ''],
  'pkg/one.py': ['def f():\n    return C()\nclass C:\n    def m(self): pass\n', 'def f(): pass\n'],
  'pkg/two.py': [
    'from .one import C\ndef f():\n    c = C()\n    return c\n',
    'def f():\n    c = 1\n    return c\n',
    null,
  ],
  'use.py': ['import pkg\ndef use():\n    pkg.f().m()\n    pkg.two.f()\n'],
  'go.mod': ['module m\n', 'module other\n'],
  'go/a.go': ['package p\ntype T struct{}\nfunc (T) Run() {}', 'package p\ntype T struct{ U }'],
  'go/b.go': ['package p\ntype U struct{}\nfunc (U) Run() {}', 'package p\ntype R interface{ Run() }', null],
  'go/c.go': ['package p\nfunc (T) Stop() {}', 'package p\nfunc (U) Stop() {}', null],
  'main.go': ['package main\nimport p "m/go"\nfunc main() { p.T{}.Run(); p.T{}.Stop() }'],
  'j/Base.java': [
    'package j; class Base { void f(int n) {} }',
    'package j; class Base { void f(String n) {} void f(int n) {} }',
    'package k; class Base { void f(int n) {} }',
  ],
  'j/Mid.java': [
    'package j; class Mid extends Base {}',
    'package j; class Mid {}',
    'package j; import k.*; class Mid extends Base {}',
    null,
  ],
  'j/Top.java': [
    'package j; class Top extends Mid { void f(int n) {} void g() { super.f(1); k.Util.h(); } }',
  ],
  'k/Util.java': [
    'package k; class Util { static void h() {} }',
    'package l; class Util { static void h() {} }',
    null,
  ],
};

/** Adds a file that ends a batch after each one, so that no file is resolved again only because of its neighbour. */
function apart(texts: Texts, paths: readonly string[]): Texts {
  const candidates = (path: string) => Array.from({ length: 500 }, (_, number) => `${path}-${number}.js`);
  return { ...texts, ...Object.fromEntries(paths.map((path) => [candidates(path).find(endsBatch), ''])) };
}

const firstOf = (versions: Versions) =>
  apart(
    Object.fromEntries(Object.entries(versions).map(([path, [text]]) => [path, text ?? ''])),
    Object.keys(versions),
  );

async function surveyed(project: TestRepository) {
  const context = queryContext(await openRepository(project.root));
  return [...(await surveyOf(await context.graph(), { ...context, source: 'working' })).files()];
}

async function resolvedAfresh(texts: Texts) {
  const graph = await graphOf(texts);
  const { sources } = originOf(graph);
  return graph.paths().map((path) => digests.digestFile(graph, path, sources.open(path)?.parsed.summary));
}

test.each([
  ['TypeScript', typescript],
  ['Python, Go and Java', others],
])('after any edits, the updated survey equals a fresh one: %s', async (_, versions) => {
  const texts = firstOf(versions);
  const project = sandbox.repository().write(texts);
  const edits = Object.entries(versions).flatMap(([path, own]) =>
    own.length > 1 ? own.map((text) => ({ path, text })) : [],
  );

  const orders = fc.sample(fc.shuffledSubarray(edits, { minLength: edits.length }), { seed: 18, numRuns: 1 });
  await surveyed(project);
  for (const { path, text } of orders.flat()) {
    if (text === null) {
      rmSync(join(project.root, path), { force: true });
      delete texts[path];
    } else {
      texts[path] = text;
      project.write({ [path]: text });
    }
    expect(await surveyed(project), `${path}: ${text}`).toEqual(await resolvedAfresh(texts));
  }
});

test('an edit that no other file can notice resolves no other file again', async () => {
  const project = sandbox.repository().write(firstOf(typescript));
  await surveyed(project);
  const resolved = vi.spyOn(digests, 'digestFile');
  const resolvedAfter = async (text: string) => {
    resolved.mockClear();
    await surveyed(project.write({ 'a.ts': text }));
    return resolved.mock.calls.flatMap(([, path]) => (path.endsWith('.ts') ? path : []));
  };
  expect(
    await resolvedAfter('// Runs.\nexport class A { run() { go(); } }\nexport function go() {}'),
  ).toEqual(['a.ts']);
  expect(await resolvedAfter('export class A {}\nexport function go() {}')).toContain('user.ts');
});
