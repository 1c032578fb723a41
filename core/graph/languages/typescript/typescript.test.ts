import { expect, test } from 'vitest';
import { callersOf, graphOf, symbolOf } from '../../../../testing/graph';

const lines = (...parts: string[]) => parts.join('\n');

test('a name is followed through aliases, re-exports, path mappings and workspaces, but not past a shadow', async () => {
  const graph = await graphOf({
    'tsconfig.json': '{ "extends": "./tsconfig.base" /* shared */ }',
    'tsconfig.base.json': '{ "compilerOptions": { "paths": { "@/*": ["./lib/src/*"] } } }',
    'lib/package.json': '{ "name": "@acme/lib", "main": "dist/index.js" }',
    'lib/src/save.ts': 'export default function save() {}',
    'lib/src/all.ts': "export { default as store } from './save.js'; export * from './index'",
    'lib/src/index.ts': "export * from './all'",
    'a.ts': lines("import { store as keep } from '@acme/lib'", 'keep()', 'function f(keep) { keep() }'),
    'b.ts': lines("import * as lib from '@/index'", 'lib.store()', 'function save() {}', 'save()'),
    'c.js': lines("const { store } = require('./lib/src')", 'store()'),
  });
  expect(callersOf(graph, 'lib/src/save.ts#save')).toEqual(['a.ts:2', 'b.ts:2', 'c.js:2']);
});

test('a receiver is known by its declared or inferred type, and is otherwise only possible', async () => {
  const graph = await graphOf({
    'a.tsx': lines(
      "import * as React from 'react'",
      'interface Pusher { push(): void }',
      'class Dispatcher implements Pusher { push() {} }',
      'class Other { push() {} }',
      'class View extends React.Component<{ dispatcher: Dispatcher }> {',
      '  a() { this.props.dispatcher.push() }',
      '  b() { const { dispatcher } = this.props; dispatcher.push() }',
      '}',
      'async function load() { return [new Dispatcher()] }',
      'async function c() { (await load()).forEach((one) => one.push()) }',
      'function d(pusher: Pusher, list: string[]) { pusher.push(); list.push() }',
      'function e(thing: any) { thing.push() }',
      'const page = <View />',
    ),
  });
  expect(callersOf(graph, 'Dispatcher.push')).toEqual([
    'a.tsx:6',
    'a.tsx:7',
    'a.tsx:10',
    'a.tsx:11',
    'a.tsx:12?',
  ]);
  expect(callersOf(graph, 'Other.push')).toEqual(['a.tsx:12?']);
  expect(callersOf(graph, 'View')).toEqual(['a.tsx:13']);
});

test('JavaScript declares fields in its constructor, and exports by assignment', async () => {
  const graph = await graphOf({
    'db.js': 'class Db { constructor() {} open() {} }\nmodule.exports = Db',
    'a.js': lines(
      "const Db = require('./db')",
      'function db() {}',
      'class App {',
      '  constructor() { this.db = new Db(); this.run = this.run.bind(this) }',
      '  run() { this.db.open(); db() }',
      '}',
      'new App().run()',
    ),
  });
  expect(callersOf(graph, 'Db.constructor')).toEqual(['a.js:4']);
  expect(callersOf(graph, 'Db.open')).toEqual(['a.js:5']);
  expect(callersOf(graph, 'db')).toEqual(['a.js:5']);
  expect(callersOf(graph, 'App.run')).toEqual(['a.js:7']);
});

test('a function passed as a value is a reference, and a name that is gone is missing', async () => {
  const graph = await graphOf({
    'a.ts': 'export function kept(a: number, b = 1) {}',
    'b.ts': lines("import { kept, gone } from './a'", 'setTimeout(kept)', 'gone()'),
  });
  const kept = symbolOf(graph, 'kept');
  expect(kept).toMatchObject({ exported: true, arity: { min: 1, max: 2 } });
  expect(graph.usesOf(kept).map(({ kind }) => kind)).toEqual(['import', 'reference']);
  expect(graph.unresolvedNamed('gone').map(({ reason }) => reason)).toEqual(['missing', 'missing']);
});

test('routes of Express, Fastify and Next.js, and MCP tools', async () => {
  const graph = await graphOf({
    'app/(shop)/cart/[id]/route.ts': 'export async function POST() {}',
    'express.ts': lines(
      'function list() {}',
      "app.get('/users', guard, list)",
      "router.route('/a').put(() => {})",
      "cache.get('/users', 1)",
    ),
    'fastify.ts': lines('function add() {}', "fastify.route({ method: 'POST', url: '/b', handler: add })"),
    'mcp.ts': "server.registerTool('search', {}, async () => {})",
    'pages/api/ping/index.ts': 'export default function ping() {}',
  });
  expect(
    graph.routes().map((route) => `${route.framework} ${route.method} ${route.path} ${route.handler?.name}`),
  ).toEqual([
    'next POST /cart/[id] POST',
    'express GET /users list',
    'express PUT /a PUT /a',
    'fastify POST /b add',
    'mcp TOOL search TOOL search',
    'next ANY /api/ping ping',
  ]);
});

test('a call through a base class reaches each override, but one on super does not', async () => {
  const graph = await graphOf({
    'a.ts': lines(
      'class Base { run() {} start() { this.run() } }',
      'class One extends Base { run() { super.run() } }',
      'class Two extends Base { run() {} }',
    ),
  });
  expect(callersOf(graph, 'Base.run')).toEqual(['a.ts:1', 'a.ts:2']);
  expect(callersOf(graph, 'Two.run')).toEqual(['a.ts:1']);
});

test('a call reaches only the overrides that its receiver may have, and each type of a union', async () => {
  const graph = await graphOf({
    'a.ts': lines(
      'class Base { run(fast?: boolean) {} }',
      'class One extends Base { run(fast: boolean) {} }',
      'class Two extends Base { run() {} }',
      'class Plain extends Base { start() { this.run() } }',
      'interface Kinds { one: One; two: Two }',
      'function go(some: Kinds[keyof Kinds]) { some.run(true) }',
    ),
  });
  expect(callersOf(graph, 'Base.run')).toEqual(['a.ts:4']);
  expect(callersOf(graph, 'One.run')).toEqual(['a.ts:6']);
  expect(callersOf(graph, 'Two.run')).toEqual(['a.ts:6']);
});

test('a method of an object literal is called through the type that its place calls for', async () => {
  const graph = await graphOf({
    'a.ts': lines(
      'class Job { done() {} }',
      'interface Step { run(job: Job): void }',
      'function all(steps: Step[]) { for (const step of steps) step.run(new Job()) }',
      'const declared: Step = { run(job) { job.done() } }',
      'function made(): Step { return { run(job) { job.done() } } }',
      'function passed() { all([{ run(job) { job.done() } }]) }',
      'const checked = { run: (job) => job.done() } satisfies Step',
      'const unrelated = { run() {} }',
    ),
  });
  for (const name of ['declared', 'made', 'passed', 'checked'])
    expect(callersOf(graph, `${name}.run`)).toEqual(['a.ts:3']);
  expect(callersOf(graph, 'unrelated.run')).toEqual([]);
  expect(callersOf(graph, 'Job.done')).toEqual(['a.ts:4', 'a.ts:5', 'a.ts:6', 'a.ts:7']);
  expect(graph.subs(symbolOf(graph, 'Step.run'))).toHaveLength(4);
});

test('a guard narrows a local, in its branch or after an early return', async () => {
  const graph = await graphOf({
    'a.ts': lines(
      'class Pet { isCat(): this is Cat { return true } }',
      'class Cat extends Pet { purr() {} }',
      'function isCat(pet: unknown): pet is Cat { return true }',
      'function a(pet: Pet) { if (pet.isCat()) pet.purr() }',
      'function b(pet: unknown) { later(); if (!isCat(pet)) return; pet.purr(); function later() {} }',
      'function c(pet: Pet) { return !(pet instanceof Cat) || pet.purr() }',
      'function d(pet: any) { if (isCat(pet)) {} else pet.purr() }',
    ),
  });
  expect(callersOf(graph, 'purr')).toEqual(['a.ts:4', 'a.ts:5', 'a.ts:6', 'a.ts:7?']);
  expect(callersOf(graph, 'later')).toEqual(['a.ts:5']);
});

test('neither a test nor a fixture package hides what it is named after', async () => {
  const graph = await graphOf({
    'package.json': '{ "name": "shop" }',
    'src/index.ts': 'export function total() {}',
    'test/fixture/package.json': '{ "name": "shop" }',
    'test/total.ts': "import { total } from 'shop'; it('total', () => { total() })",
  });
  expect(callersOf(graph, 'src/index.ts#total')).toEqual(['test/total.ts:1']);
});

test('a decorator is a call, with or without arguments', async () => {
  const graph = await graphOf({
    'a.ts': lines(
      'function logged() {}',
      '@logged class A {',
      '@logged run() {}',
      '@logged() size = 1',
      '@logged name = 2 }',
    ),
  });
  expect(callersOf(graph, 'logged')).toEqual(['a.ts:2', 'a.ts:3', 'a.ts:4', 'a.ts:5']);
});
