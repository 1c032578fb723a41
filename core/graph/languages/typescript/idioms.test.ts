import { expect, test } from 'vitest';
import { callersOf, graphOf, symbolOf } from '../../../../testing/graph';

const at = (path: string, ...lines: number[]) => lines.map((line) => `${path}:${line}`);

test('a function is called through call, a cast, a key and a dynamic import, and not past its namesake', async () => {
  const graph = await graphOf({
    'lib.ts': 'export function save() {}',
    'a.ts': `import { save } from './lib'; import * as lib from './lib'
      save.call(null);
      (save as any)();
      (0, lib.save)();
      lib['save']();
      import('./lib').then(({ save }) => save())
      run(function save() { save() })
      function old() { if (x) { var save = y } save() }`,
  });
  expect(callersOf(graph, 'lib.ts#save')).toEqual(at('a.ts', 2, 3, 4, 5, 6));
});

test('`this` in an object or a plain function is not the class around it', async () => {
  const graph = await graphOf({
    'a.ts': `class View { go() {} show() {
      const helper = { go() {}, again() { this.go() } }
      on('click', function () { this.go() })
      on('click', () => this.go())
      function typed(this: View) { this.go() } } }`,
  });
  expect(callersOf(graph, 'View.go')).toEqual(['a.ts:3?', 'a.ts:4', 'a.ts:5']);
  expect(callersOf(graph, 'View.show.go')).toEqual(['a.ts:2', 'a.ts:3?']);
});

test('functions that are assigned to a prototype, an object or a function are its methods', async () => {
  const graph = await graphOf({
    'app.js': `var app = (exports = module.exports = {})
      app.init = function () { this.setUp() }
      app.setUp = function () {}`,
    'view.js': `function View() { this.draw() }
      View.prototype.draw = function () {}
      function card() {}
      card.header = () => exports.help()
      exports.help = () => {}; exports.View = View; exports.card = card`,
    'main.js': `const { View, card } = require('./view')
      require('./app').init(); new View().draw(); card.header()`,
  });
  expect(
    ['app.init', 'app.setUp', 'View.draw', 'card.header', 'help'].map((name) => callersOf(graph, name)),
  ).toEqual([['main.js:2'], ['app.js:2'], ['main.js:2', 'view.js:1'], ['main.js:2'], ['view.js:4']]);
});

test('a wrapped default export leads from its users to what it wraps', async () => {
  const graph = await graphOf({
    'view.tsx': 'function View() {}\nexport default connect(state)(View)',
    'page.tsx': "import Shown from './view'\nconst page = <Shown />",
  });
  expect(callersOf(graph, 'view.tsx#default')).toEqual(['page.tsx:2']);
  expect(graph.usesOf(symbolOf(graph, 'View')).map(({ from }) => from?.id)).toEqual([
    'page.tsx#page',
    'view.tsx#default',
  ]);
});

test('types are followed through ReturnType, InstanceType, Awaited and forwardRef', async () => {
  const graph = await graphOf({
    'a.tsx': `import { forwardRef } from 'react'; class Store { go() {} }; declare function open(): Promise<Store>
      const a = (store: Awaited<ReturnType<typeof open>>) => store.go()
      const b = (store: InstanceType<typeof Store>) => store.go()
      const C = forwardRef<Element, { store: Store }>(({ store }) => store.go())`,
  });
  expect(callersOf(graph, 'Store.go')).toEqual(at('a.tsx', 2, 3, 4));
});

test("paths come from a configuration in a workspace's package", async () => {
  const graph = await graphOf({
    'packages/tsconfig/package.json': '{ "name": "@acme/tsconfig" }',
    'packages/tsconfig/web.json': `{ "compilerOptions": { "paths": { "~/*": ["\${configDir}/src/*"] } } }`,
    'web/tsconfig.json': '{ "extends": "@acme/tsconfig/web.json" }',
    'web/src/save.ts': 'export function save() {}',
    'web/a.ts': "import { save } from '~/save'; save()",
  });
  expect(callersOf(graph, 'save')).toEqual(['web/a.ts:1']);
});

test("a use through a bundler's alias is counted as unresolved", async () => {
  const graph = await graphOf({ 'a.ts': "import { save } from '@/save'\nsave()" });
  expect(graph.unresolvedNamed('save').map(({ line }) => line)).toEqual([1, 2]);
});

test('a dotted namespace is one inside another, also when it is opened again', async () => {
  const graph = await graphOf({
    'lib.ts': `export namespace Shop.Data.Disk { export function save() {} }
      export namespace Shop.View { export function show() { Data.Disk.save() } }`,
    'a.ts': `import { Shop } from './lib'
      Shop.Data.Disk.save()
      Shop.View.show()`,
  });
  expect(callersOf(graph, 'lib.ts#Shop.Data.Disk.save')).toEqual(['a.ts:2', 'lib.ts:2']);
  expect(callersOf(graph, 'Shop.View.show')).toEqual(['a.ts:3']);
});
