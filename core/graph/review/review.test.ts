import { expect, test } from 'vitest';
import { sandbox } from '../../../testing/isolate';
import { shop, shopFiles } from '../../../testing/shop';
import { tool } from '../../../testing/tools';
import { parseCitation } from '../../schemas/citation';
import { fullName, type ReviewResult } from '../../schemas/graph';

type Files = Record<string, string | null>;

function outline({ symbols, risks }: ReviewResult) {
  return {
    symbols: symbols.map((symbol) => `${symbol.change} ${fullName(symbol)}`),
    risks: risks.map(
      ({ severity, kind, symbol, sites }) =>
        `${severity} ${kind} ${symbol} ${sites.map(({ path, line }) => `${path}:${line}`)}`,
    ),
  };
}

async function review(before: Files, after: Files) {
  const project = sandbox.repository();
  project.commit('Before', before);
  project.commit('After', after);
  return outline(await tool(project, 'review_changes', { rev: 'HEAD' }));
}

const breaking = {
  'src/price.ts': 'export function price(item: string, tax: number) {\n  return item.length * tax;\n}\n',
};
const broken = {
  symbols: ['signature price', 'removed legacy'],
  risks: [
    'high removed_in_use legacy src/server.ts:6,src/server.ts:3',
    'high caller_left_behind price src/cart.ts:9',
  ],
};

test('a review is true for its commit, whatever came later, and cites each side at its own commit', async () => {
  const project = shop();
  const parent = project.git('rev-parse', 'HEAD');
  const rev = project.commit('Tax', breaking);
  project.commit('Close the shop', { 'src/cart.ts': null, 'src/server.ts': null });

  const result = await tool(project, 'review_changes', { rev });

  expect(outline(result)).toEqual(broken);
  const [price, legacy] = result.symbols;
  expect(price.callers[0]).toMatchObject({ symbol: 'total', updated: false });
  expect(price.tests).toMatchObject([{ path: 'src/cart.test.ts' }]);
  expect(
    [price, price.callers[0], price.before, legacy].map(({ citation }) => parseCitation(citation)?.rev),
  ).toEqual([rev, rev, parent, parent]);
});

test('staged and unstaged work are reviewed apart', async () => {
  const project = shop();
  project.write(breaking).git('add', '--all');
  project.write({
    'src/cart.ts': shopFiles['src/cart.ts'].replace("'tea'", "'tea', 2"),
    'notes.md': 'Tax\n',
  });

  expect(outline(await tool(project, 'review_changes', { staged: true }))).toEqual(broken);
  const unstaged = await tool(project, 'review_changes', { staged: false });
  expect(outline(unstaged)).toEqual({ symbols: ['body Cart.total'], risks: [] });
  expect(unstaged.uncovered).toEqual([{ path: 'notes.md', status: 'untracked', reason: 'not_code' }]);
  expect(outline(await tool(project, 'review_changes')).risks).toEqual([broken.risks[0]]);
});

const pay = (head: string) => `export ${head} {\n  const sum = 1;\n  return sum;\n}\n`;
const user = (from: string, call = 'pay(1, "a")') => `import { pay } from '${from}';\n${call};\n`;
const paid = { 'a.ts': pay('function pay(cents: number, note: string)'), 'use.ts': user('./a') };

test.each<[string, Files, string[], string[]]>([
  [
    'formatting',
    { 'a.ts': pay('function pay(\n  cents: number,\n  note: string,\n)') },
    ['formatting pay'],
    [],
  ],
  [
    'an optional parameter',
    { 'a.ts': pay('function pay(cents: number, note: string, at = 0)') },
    ['signature pay'],
    [],
  ],
  [
    'a renamed parameter',
    { 'a.ts': pay('function pay(amount: number, note: string)') },
    ['signature pay'],
    [],
  ],
  [
    'swapped parameters',
    { 'a.ts': pay('function pay(note: string, cents: number)') },
    ['signature pay'],
    ['high caller_left_behind pay use.ts:2'],
  ],
  [
    'swapped parameters and arguments',
    { 'a.ts': pay('function pay(note: string, cents: number)'), 'use.ts': user('./a', 'pay("a", 1)') },
    ['signature pay'],
    [],
  ],
  [
    'becoming asynchronous',
    { 'a.ts': pay('async function pay(cents: number, note: string)') },
    ['signature pay'],
    ['medium caller_left_behind pay use.ts:2'],
  ],
  [
    'a rename',
    { 'a.ts': pay('function charge(cents: number, note: string)') },
    ['renamed charge'],
    ['high removed_in_use pay use.ts:2,use.ts:1'],
  ],
  ['a move', { 'a.ts': 'export {};\n', 'b.ts': paid['a.ts'], 'use.ts': user('./b') }, ['moved pay'], []],
  [
    'a move that leaves an import behind',
    { 'a.ts': null, 'b.ts': paid['a.ts'] },
    ['moved pay'],
    ['high removed_in_use pay use.ts:2,use.ts:1'],
  ],
  [
    'a dropped export',
    { 'a.ts': paid['a.ts'].replace('export', 'export {};') },
    ['signature pay'],
    ['high removed_in_use pay use.ts:2,use.ts:1'],
  ],
  ['a package in its place', { 'a.ts': null, 'use.ts': user('payments') }, ['removed pay'], []],
  ['a new cycle', { 'a.ts': `import './use';\n${paid['a.ts']}` }, [], ['low import_cycle a.ts use.ts:1']],
])('%s', async (_, after, symbols, risks) => {
  expect(await review(paid, after)).toEqual({ symbols, risks });
});

test('a new use of a removed name is put down to the removal only if it looks in the file that had it', async () => {
  const before = { 'a.ts': paid['a.ts'], 'b.ts': 'export {};\n' };
  const after = { 'a.ts': 'export {};\n', 'use.ts': user('./a'), 'other.ts': user('./b') };
  expect((await review(before, after)).risks).toEqual([
    'high undefined_name pay other.ts:2,other.ts:1',
    'high removed_in_use pay use.ts:2,use.ts:1',
  ]);
});

test('in Python, a change of indentation is a change, and a deleted module leaves its importers behind', async () => {
  const loop = (indent: string) =>
    `def run(items):\n    for item in items:\n        print(item)\n${indent}return 1\n`;
  const before = {
    'a.py': loop('    '),
    'gone.py': 'def old():\n    pass\n',
    'use.py': 'from gone import old\n',
  };
  expect(await review(before, { 'a.py': loop('        '), 'gone.py': null })).toEqual({
    symbols: ['removed old', 'body run'],
    risks: ['high removed_in_use old use.py:1'],
  });
});

test('in Python, arguments passed by keyword survive a new order, but not a new name', async () => {
  const send = (parameters: string) => ({ 'a.py': `def send(${parameters}):\n    pass\n` });
  const before = { ...send('to, body'), 'use.py': 'from a import send\nsend(to=1, body=2)\n' };
  expect((await review(before, send('body, to'))).risks).toEqual([]);
  expect((await review(before, send('to, text'))).risks).toEqual(['high caller_left_behind send use.py:2']);
  expect(await review(before, send('to,  # Whom\n body'))).toEqual({ symbols: [], risks: [] });
});

test('a default on a C++ prototype leaves no caller behind, but a parameter without one does', async () => {
  const files = (declared: string, defined: string) => ({
    'sum.h': `int sum(${declared});\n`,
    'sum.cc': `#include "sum.h"\nint sum(${defined}) { return 1; }\n`,
    'main.cc': '#include "sum.h"\nint main() { return sum(1); }\n',
  });
  const risksOf = async (...after: [string, string]) =>
    (await review(files('int a, int b = 0', 'int a, int b'), files(...after))).risks;
  expect(await risksOf('int a, int b = 0, int c = 0', 'int a, int b, int c')).toEqual([]);
  expect(await risksOf('int a, int b, int c', 'int a, int b, int c')).toEqual([
    'high caller_left_behind sum main.cc:2',
  ]);
  expect(await risksOf('int a, int b', 'int a, int b')).toEqual(['high caller_left_behind sum main.cc:2']);
  expect((await review(files('int a', 'int a'), files('int a, int b = 0', 'int a, int b'))).risks).toEqual(
    [],
  );
});

test('the receiver in a Rust call through the type is not counted as an argument', async () => {
  const source = (parameters: string, given: string) => ({
    'src/main.rs': `struct Cart;\nimpl Cart { fn add(&self${parameters}) {} }\nfn main() { Cart::add(&Cart${given}); }\n`,
  });
  const before = source(', a: u8', ', 1');
  expect((await review(before, source('', ''))).risks).toEqual([]);
  expect((await review(before, source(', a: u8, b: u8', ', 1'))).risks).toEqual([
    'high caller_left_behind Cart.add src/main.rs:3',
  ]);
});

test('a use is at risk when its way to a symbol is gone, though the symbol stands', async () => {
  const { risks } = await review(
    {
      'a.ts': 'export default function a() {}\n',
      'b.ts': 'export function b() {}\nexport function c() {}\nexport function d() {}\n',
      'index.ts': "export { b } from './b';\nexport { d } from './b';\nexport * from './e';\n",
      'e.ts': 'export function e() {}\n',
      'three.ts': "import * as all from './index';\nall.e();\n",
      'one.ts': "import first from './a';\nimport { b, d } from './index';\nfirst(b, d);\n",
      'two.ts': "import { c } from './b';\nc();\n",
    },
    {
      'a.ts': 'export function a() {}\n',
      'index.ts': "export { d as d } from './b';\n",
      'two.ts': 'c();\n',
    },
  );
  expect(risks).toEqual([
    'high removed_in_use a one.ts:3,one.ts:1',
    'high removed_in_use e three.ts:2',
    'high removed_in_use b one.ts:3,one.ts:2',
    'high removed_in_use c two.ts:1',
  ]);
});

test('a first constructor and a removed overload leave callers behind', async () => {
  const { risks } = await review(
    {
      'A.java': 'class A {\n  void m(int a) {}\n  void m(int a, int b) {}\n}\n',
      'B.java': 'class B { void x(A a) {\n  a.m(1);\n  a.m(1, 2);\n  new A();\n} }\n',
    },
    { 'A.java': 'class A {\n  A(int size) {}\n  void m(int a) {}\n}\n' },
  );
  expect(risks).toEqual(['high caller_left_behind A.A B.java:4', 'high caller_left_behind A.m B.java:3']);
});

test('a space in a string is a change, and a syntax error removes nothing', async () => {
  const result = await review(
    {
      'a.ts': "export function join(all) {\n  return all.join(' ');\n}\n",
      'b.ts': 'export function f() {}\nexport function g() {}\n',
      'c.ts': "import { g } from './b';\ng();\n",
    },
    {
      'a.ts': "export function join(all) {\n  return all.join('');\n}\n",
      'b.ts': 'export function f({ {\nexport function g() {}\n',
    },
  );
  expect(result).toEqual({ symbols: ['body join'], risks: ['high syntax_error b.ts b.ts:1'] });
});

test("a new use of another object's field is not a use of a removed namesake", async () => {
  const { risks } = await review(
    { 'a.ts': 'export interface A {\n  id: string;\n  path: string;\n}\n' },
    {
      'a.ts': 'export interface A {\n  id: string;\n}\n',
      'b.ts': "import type { A } from './a';\nconst other = {};\nother.path;\n",
    },
  );
  expect(risks).toEqual(['high undefined_name path b.ts:3']);
});

test('a move is edited where a name means something else in the new file', async () => {
  const price =
    'def price(item):\n    text = json.dumps(item)\n    size = len(text)\n    return size * RATE\n';
  const project = sandbox.repository();
  const [home, away] = ['import json\nRATE = 2\n', 'import pickle as json\nRATE = 3\n'];
  project.commit('Before', { 'a.py': home + price, 'b.py': away });
  project.commit('After', { 'a.py': home, 'b.py': away + price });
  const { symbols } = await tool(project, 'review_changes', { rev: 'HEAD' });
  expect(symbols).toMatchObject([
    {
      change: 'moved',
      edited: true,
      editedLines: [
        [4, 4],
        [6, 6],
      ],
    },
  ]);
});
