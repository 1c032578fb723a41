import { expect, test } from 'vitest';
import { graphOf } from '../../../../testing/graph';
import type { ChangedSymbol } from '../../../schemas/graph';
import type { Scene } from '../../../schemas/scene';
import type { Graph } from '../../graph';
import { blastScene } from './blast';
import { flowScene, symbolScene } from './calls';
import { fileScene, folderScene } from './map';
import { findByKey } from './nodes';

function arrows({ nodes, edges }: Scene) {
  const labelOf = (id: string) => nodes.find((node) => node.id === id)?.label;
  return edges.map(({ from, to }) => `${labelOf(from)} > ${labelOf(to)}`).sort();
}

function around(draw: typeof symbolScene, graph: Graph, path: string, name: string) {
  const symbol = findByKey(graph, { path, name, line: 999 });
  if (!symbol) throw new Error(`${name} was not found`);
  return draw({ graph, rev: undefined }, symbol);
}

const project = {
  'app/src/main.ts': "import { save } from './data/store/save';\nexport function main() { save(); }\n",
  'app/src/data/store/save.ts': 'export function save() { retry(); }\nfunction retry() { save(); }\n',
};

test('the map passes through lone folders, and a file shows who uses it', async () => {
  const graph = await graphOf(project);
  expect(arrows(folderScene(graph, ''))).toEqual(['main.ts > data/store']);
  expect(arrows(fileScene(graph, 'app/src/data/store/save.ts'))).toEqual([
    'main.ts > save',
    'retry > save',
    'save > retry',
  ]);
  expect(folderScene(graph, 'app/sr').nodes).toEqual([]);
});

test('a crowded map keeps the arrow with the most uses, and one to each file that is used', async () => {
  const names = [...'abcde'];
  const files = names.map((name, at) => {
    const later = names.slice(at + 1);
    const calls = later.map((other) => `${other}();\n`.repeat(name + other === 'de' ? 9 : 1));
    const imports = later.map((other) => `import { ${other} } from './${other}';\n`);
    return [`${name}.ts`, `${imports.join('')}export function ${name}() {\n${calls.join('')}}\n`];
  });
  const scene = folderScene(await graphOf(Object.fromEntries(files)), '');
  expect(scene.leftOut.edges).toBeGreaterThan(0);
  expect(scene.edges.toSorted((one, other) => other.weight - one.weight)[0]).toMatchObject({
    from: 'd.ts',
    to: 'e.ts',
  });
  expect(new Set(scene.edges.map(({ to }) => to))).toEqual(new Set(['b.ts', 'c.ts', 'd.ts', 'e.ts']));
});

test('a flow ends where it comes round again', async () => {
  const { rows } = around(flowScene, await graphOf(project), 'app/src/main.ts', 'main');
  expect(rows.map(({ label, depth }) => [label, depth])).toEqual([
    ['main', undefined],
    ['save', 1],
    ['retry', 2],
  ]);
});

test('a crowd is cut down to what can be read, and the list keeps all of it', async () => {
  const callers = Array.from({ length: 60 }, (_, n) => [
    `c${n}.ts`,
    `import { hub } from './hub';\nexport const c${n} = () => hub();\n`,
  ]);
  const graph = await graphOf({ 'hub.ts': 'export function hub() {}\n', ...Object.fromEntries(callers) });
  const [folder, symbol] = [folderScene(graph, ''), around(symbolScene, graph, 'hub.ts', 'hub')];
  expect([folder.nodes.length, folder.leftOut.nodes, folder.nodes[0]?.label]).toEqual([16, 45, 'hub.ts']);
  expect([symbol.nodes.length, symbol.leftOut.nodes, symbol.rows.length]).toEqual([8, 53, 61]);
});

test.each([
  {
    'pkg/__init__.py': 'from .a import a\nfrom .b import b\nfrom .c import *\n__version__ = "1"',
    'pkg/a.py': 'from pkg import b\ndef a(): b()',
    'pkg/b.py': 'import pkg\ndef b(): pkg.c()',
    'pkg/c.py': 'def c(): pass',
  },
  {
    'pkg/index.ts': "export { a } from './a';\nexport { b } from './b';\nexport * from './c';",
    'pkg/a.ts': "import { b } from './index';\nexport const a = () => b();",
    'pkg/b.ts': "import * as pkg from '.';\nexport const b = () => pkg.c();",
    'pkg/c.ts': 'export function c() {}',
  },
] as Record<string, string>[])(
  'arrows lead past a file that only re-exports, to where things are defined',
  async (files) => {
    const drawn = arrows(folderScene(await graphOf(files), ''));
    expect(drawn.map((arrow) => arrow.replace(/\.\w+/g, ''))).toEqual(['a > b', 'b > c']);
  },
);

test('product code is drawn and listed before examples, benchmarks and tests', async () => {
  const others = ['benchmarks', 'examples', 'tests'].flatMap((folder) =>
    Array.from({ length: 8 }, (_, n) => [`${folder}/a${n}.ts`, "import { f } from '../src/f';\nf();"]),
  );
  const graph = await graphOf({
    ...Object.fromEntries(others),
    'src/f.ts': 'export function f() {}\nfunction real() { f(); }',
  });
  const symbol = { name: 'f', kind: 'function', path: 'src/f.ts', line: 1, change: 'body' } as ChangedSymbol;
  const blast = blastScene({ graph, rev: undefined }, { symbols: [symbol], risks: [] } as never, undefined);
  for (const { nodes, rows } of [around(symbolScene, graph, 'src/f.ts', 'f'), blast]) {
    expect(nodes[1]?.label).toBe('real');
    expect([...new Set(rows.map(({ role }) => role))]).toEqual([undefined, 'test', 'example', 'benchmark']);
  }
});
