import { expect, test } from 'vitest';
import { graphOf, symbolOf } from '../../../testing/graph';
import { findTests, isTested } from './tested';

async function verdicts(files: Record<string, string>, ...names: string[]) {
  const graph = await graphOf(files);
  return names.map((name) => findTests(graph, symbolOf(graph, name)).tested);
}

test('a test reaches a function at any distance, and what nothing reaches is untested', async () => {
  const chain = Array.from({ length: 12 }, (_, at) => `def f${at}(): f${at + 1}()`).join('\n');
  const graph = await graphOf({
    'lib.py': `${chain}\ndef f12(): pass\ndef alone(): deep()\ndef deep(): pass\n__all__ = ['alone']`,
    'test_lib.py': 'from lib import f0\ndef test_it(): f0()',
  });
  expect(findTests(graph, symbolOf(graph, 'f12'))).toMatchObject({
    tested: 'yes',
    tests: [{ name: 'test_it', distance: 13, confidence: 'certain' }],
  });
  expect(findTests(graph, symbolOf(graph, 'deep'))).toEqual({
    tested: 'no',
    tests: [],
    testCount: 0,
    testFileCount: 0,
  });
});

test('the language calls members that no test names', async () => {
  const python = {
    'u.py': `class U:\n  def __repr__(self): return fmt()\n  def __add__(self, o): pass\n  def __enter__(self): pass\n  def __exit__(self, *a): pass\n  @property\n  def size(self): return 1\n  def other(self): pass\nclass V:\n  def __repr__(self): pass\ndef fmt(): pass`,
    'test_u.py': 'from u import U\ndef test_u():\n  repr(U())\n  with U() + U(): U().size',
  };
  const reached = ['U.__repr__', 'fmt', 'U.__add__', 'U.__exit__', 'U.size'];
  expect(await verdicts(python, ...reached)).toEqual(reached.map(() => 'yes'));
  expect(await verdicts(python, 'U.other', 'V.__repr__')).toEqual(['no', 'no']);
  const others = {
    'm.ts': 'export class M { toString() { return "m"; } }',
    'm.test.ts': 'import { M } from "./m";\nit("prints", () => { String(new M()); });',
    'p/p.go': 'package p\ntype P struct{}\nfunc (p P) String() string { return "" }',
    'p/p_test.go': 'package p\nfunc TestP(t *testing.T) { fmt.Sprint(P{}) }',
    'src/lib.rs':
      'pub struct R;\nimpl std::ops::Neg for R { fn neg(self) -> R { R } }\n#[test]\nfn negates() { let _ = -R; }',
  };
  expect(await verdicts(others, 'M.toString', 'P.String', 'R.neg')).toEqual(['yes', 'yes', 'yes']);
});

test('callbacks, decorators, registries and routes are followed', async () => {
  const files = {
    'app.py': `from flask import Flask\napp = Flask(__name__)\nHANDLERS = {}
def register(f):\n  HANDLERS[f.__name__] = f\n  return f
@register\ndef plugin(): pass
def dispatch(name): HANDLERS[name]()
def key(x): pass\ndef order(xs): return sorted(xs, key=key)
@app.get('/users/<id>')\ndef show(id): pass
@app.post('/orders')\ndef buy(): pass`,
    'test_app.py': `from app import app, dispatch, order\ndef test_a():\n  dispatch(input())\n  order([])\n  app.test_client().get('/users/7')`,
  };
  expect(await verdicts(files, 'register', 'plugin', 'key', 'show', 'buy')).toEqual([
    'yes',
    'yes',
    'yes',
    'yes',
    'no',
  ]);
});

test('a name in a string or a computed name makes the answer unknown, with the reason', async () => {
  const graph = await graphOf({
    'v.py': `class V:\n  def visit(self, k): getattr(self, k)()\n  def on_a(self): pass\ndef job(): pass\ndef start(): run('v:job')`,
    'test_v.py': `from v import V, start\ndef test_v():\n  V().visit(input())\n  start()`,
  });
  for (const name of ['on_a', 'job'])
    expect(findTests(graph, symbolOf(graph, name))).toMatchObject({
      tested: 'unknown',
      why: expect.anything(),
    });
});

test('a call reaches an inherited method and one named by a prefix, but no type that tests never make', async () => {
  const files = {
    'n/n.go': `package n\ntype Node interface { Kind(); Up() }\ntype Base struct{}\nfunc (b *Base) Up() {}
type Leaf struct{ Base }\nfunc (l *Leaf) Kind() {}\ntype Other struct{}\nfunc (o *Other) Kind() {}\nfunc (o *Other) Up() {}
func Walk(n Node) { n.Up() }`,
    'n/n_test.go': 'package n\nfunc TestWalk(t *testing.T) { Walk(&Leaf{}) }',
    'v.py': `class V:\n  def visit(self, k): getattr(self, f'on_{k}')()\n  def on_a(self): pass\n  def spare(self): pass\n  def __repr__(self): pass
def upper(): pass\nFILTERS = {\n  'up': upper,\n}\ndef apply(name): FILTERS[name]()
def main(): pass\nif __name__ == '__main__': main()`,
    'test_v.py': `from v import V, apply\ndef test_v():\n  V().visit('a')\n  apply('up')`,
  };
  expect(await verdicts(files, 'Base.Up', 'on_a', 'upper')).toEqual(['yes', 'yes', 'yes']);
  expect(await verdicts(files, 'Other.Up', 'V.__repr__')).toEqual(['unknown', 'unknown']);
  expect(await verdicts(files, 'Other.Kind', 'spare', 'main')).toEqual(['no', 'no', 'no']);
});

test('a property that replaces a field is reached, and a method of a stream may be', async () => {
  const files = {
    's.py': `class Base:\n  size: int\nclass Sub(Base):\n  @property\n  def size(self): return 1\n  def seekable(self): pass
def measure(x: Base): return x.size`,
    'test_s.py': 'from s import Sub, measure\ndef test_s(): measure(Sub())',
  };
  expect(await verdicts(files, 'Sub.size', 'seekable')).toEqual(['yes', 'unknown']);
});

test('an export or a wrapping decorator is no call, but a module that is loaded whole may be run', async () => {
  const files = {
    'a.js': 'function used() {}\nfunction idle() {}\nmodule.exports = {\n  used,\n  idle,\n};',
    'page.js': 'export default function page() {}',
    'a.test.js': "const { used } = require('./a');\nit('runs', () => used(lazy(() => import('./page'))));",
    'm.py': 'def timed(f):\n  def wrapper(): f()\n  return wrapper\n@timed\ndef slow(): pass',
    'test_m.py': 'import m\ndef test_m(): pass',
    'A.cs':
      'class A {\n  int first = Made();\n  int Size { get { return Counted(); } }\n  static int Made() => 1;\n  int Counted() => 1;\n}',
    'ATests.cs': 'class ATests { [Fact] void Makes() { new A(); } }',
  };
  expect(await verdicts(files, 'idle', 'slow', 'Counted', 'Made', 'page')).toEqual([
    'no',
    'no',
    'no',
    'yes',
    'unknown',
  ]);
});

test('a setter is reached with its property, and a type annotation or a plain string reaches nothing', async () => {
  const files = {
    't.py':
      'class T:\n  @property\n  def v(self): pass\n  @v.setter\n  def v(self, x): check()\ndef check(): pass',
    'test_t.py': 'from t import T\ndef test_t(): T().v = 1',
    's.ts': 'export class S { constructor() {} push() {} }\nexport const f = (s?: S) => "push";',
    's.test.tsx': 'import { f } from "./s";\nit("push", () => f(<a />));',
    'jsx-runtime.ts': 'export function jsx() {}',
  };
  expect(await verdicts(files, 'check', 'S.constructor', 'S.push', 'jsx')).toEqual([
    'yes',
    'no',
    'no',
    'unknown',
  ]);
});

test('a doctest may be run, and a common method name reaches only the types that tests make', async () => {
  const classes = Array.from({ length: 10 }, (_, n) => `class C${n}:\n  def run(self): pass`).join('\n');
  const files = {
    'd.py': `def shown():\n  '''\n  >>> shown()\n  '''\n${classes}\ndef start(job): job.run()`,
    'test_d.py': 'from d import C1, start\ndef test_d(): start(C1())',
    'src/lib.rs':
      '/// ```\n/// a::told();\n/// ```\npub fn told() {}\n/// Unlike told(), quiet() has no example.\npub fn quiet() {}',
  };
  expect(await verdicts(files, 'shown', 'told', 'quiet', 'C1.run', 'C2.run')).toEqual([
    'unknown',
    'unknown',
    'no',
    'yes',
    'no',
  ]);
});

test('test cases and test files are counted apart', async () => {
  const graph = await graphOf({
    'f.ts': 'export function f() {}',
    'f.test.ts': `import { f } from './f';\nconst helper = () => f();
describe('f', () => {
  it('one', () => { f(); f(); });
  it('one', () => f());
  test('three', () => helper());
  it.each([1])('four %s', () => {
    f();
  });
  it(name, () => f());
  it('other', () => {});
});`,
  });
  expect(findTests(graph, symbolOf(graph, 'f'))).toMatchObject({ testCount: 5, testFileCount: 1 });
});

test('a test behind a name that many files have is still found, and its count is marked as a lower bound', async () => {
  const others = Array.from({ length: 130 }, (_, at) => [`other${at}.ts`, `new Map().get(${at})`]);
  const graph = await graphOf({
    ...Object.fromEntries(others),
    'lib.ts':
      'function inner() {}\nfunction dead() {}\nexport class C { get() { inner() } }\nclass D { get() { dead() } }',
    'lib.test.ts': "import { C } from './lib'\nit('gets', () => new C().get())",
  });
  const tests = [{ name: 'gets', path: 'lib.test.ts', line: 2, distance: 2, confidence: 'certain' }];
  expect(findTests(graph, symbolOf(graph, 'inner'), 'brief')).toMatchObject({
    tested: 'yes',
    tests,
    mayBeMore: true,
  });
  expect(findTests(graph, symbolOf(graph, 'inner'))).toEqual({
    tested: 'yes',
    distance: 2,
    tests,
    testCount: 1,
    testFileCount: 1,
  });
  expect(findTests(graph, symbolOf(graph, 'dead'), 'brief').tested).toBe('no');
});

test('a distance is marked as an upper bound if a shorter way lies behind a name that many files have', async () => {
  const others = Array.from({ length: 130 }, (_, at) => [`other${at}.ts`, `new Map().get(${at})`]);
  const graph = await graphOf({
    ...Object.fromEntries(others),
    'lib.ts': `function deepest() {}
function inner() { deepest() }
function middle() { inner() }
export function outer() { middle() }
export class C { get() { inner() } }`,
    'lib.test.ts':
      "import { C, outer } from './lib'\nit('gets', () => new C().get())\nit('runs', () => outer())",
  });
  // The last search ends at the result of the first.
  expect(['inner', 'middle', 'deepest'].map((name) => isTested(graph, symbolOf(graph, name)))).toEqual([
    { tested: 'yes', distance: 3, mayHaveNearerTest: true },
    { tested: 'yes', distance: 2 },
    { tested: 'yes', distance: 4, mayHaveNearerTest: true },
  ]);
});
