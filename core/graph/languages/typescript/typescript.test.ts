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
