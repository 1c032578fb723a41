import { expect, test } from 'vitest';
import { callersOf, graphOf, symbolOf } from '../../../../testing/graph';

const project = {
  'go.mod': 'module example.com/shop/v2\n',
  'store/store.go': `package store
type Saver interface { Save(id int) error }
type Disk struct{}
type Other struct{}
func Open() (*Disk, error) { return &Disk{}, nil }
`,
  'store/save.go': `package store
func (d *Disk) Save(id int) error { Open(); return nil }
func (o Other) Save() {}
`,
};

const withMain = (code: string) =>
  graphOf({ ...project, 'main.go': `package main\nimport "example.com/shop/v2/store"\n${code}\n` });

test('a package spans its folder, and is found through go.mod', async () => {
  const graph = await withMain('import "os"\nfunc main() { store.Open() }\nfunc f() { os.Open("") }');
  expect(callersOf(graph, 'Open')).toEqual(['main.go:4', 'store/save.go:2']);
  expect(graph.importsIn('main.go').map(({ targets }) => targets)).toEqual([
    ['store/save.go', 'store/store.go'],
    [],
  ]);
  expect(symbolOf(graph, 'main').entry).toBe(true);
});

test.each([
  ['one of several results', 'func f() { d, _ := store.Open(); d.Save(1) }'],
  ['a local that hides its package', 'func f() { store, _ := store.Open(); store.Save(1) }'],
  ['embedding', 'type A struct { *store.Disk }; func (a A) f() { a.Save(1) }'],
  ['a field named as its package', 'type A struct { store store.Disk }; func f(a *A) { a.store.Save(1) }'],
  ['a range', 'type All []store.Disk; func f(all All) { for _, d := range all { d.Save(1) } }'],
  ['a type switch', 'func f(x any) { switch d := x.(type) { case *store.Disk: d.Save(1) } }'],
  [
    'the end of an inner block',
    'func f(d store.Disk) { if d := (store.Other{}); true { _ = d }; d.Save(1) }',
  ],
])('knows the receiver from %s', async (_, code) => {
  const graph = await withMain(code);
  expect(callersOf(graph, 'Disk.Save')).toEqual(['main.go:3']);
  expect(callersOf(graph, 'Other.Save')).toEqual([]);
});

test('a type implements an interface by having its methods', async () => {
  const graph = await withMain('func f(s store.Saver) { s.Save(1) }');
  expect(graph.subs(symbolOf(graph, 'Saver'))).toMatchObject([{ name: 'Disk' }]);
  expect(callersOf(graph, 'Saver.Save')).toEqual(['main.go:3']);
  expect(callersOf(graph, 'Disk.Save')).toEqual(['main.go:3']);
});

test('a generic function is called with its type arguments, and a table of functions is only referred to', async () => {
  const graph = await withMain(`func Make[T any](all ...int) T {}
var table []func(int) *store.Disk
type Box[T any] struct{ store.Disk }
func a() { Make[int]() }
func b() { Make[store.Disk](1).Save(1) }
func c() { Make[Box[int]](1, 2); Make[int](1, 2) }
func d(i int) { table[i](1).Save(1); table[0](1) }
func e(x any) { Box[int](x).Save(1) }`);
  expect(callersOf(graph, 'Make')).toEqual(['main.go:6', 'main.go:7', 'main.go:8', 'main.go:8']);
  expect(graph.usesOf(symbolOf(graph, 'table')).map(({ kind }) => kind)).toEqual(['reference', 'reference']);
  expect(callersOf(graph, 'Box')).toEqual([]);
  expect(callersOf(graph, 'Disk.Save')).toEqual(['main.go:7', 'main.go:9', 'main.go:10']);
});

test('finds the routes of net/http', async () => {
  const graph = await withMain(`type Files struct{}
func (Files) ServeHTTP() {}
func show() {}
func main() { mux.HandleFunc("GET /items/{id}", show); http.Handle("/a", http.HandlerFunc(show)); http.Handle("/b", &Files{}) }`);
  expect(graph.routes().map(({ method, path, handler }) => `${method} ${path} ${handler?.name}`)).toEqual([
    'GET /items/{id} show',
    'ANY /a show',
    'ANY /b ServeHTTP',
  ]);
});

test("one name over a map is its key, also where the key's type is an outside one", async () => {
  const graph = await graphOf({
    'a.go':
      'package a\nimport "os"\ntype Job struct{}\nfunc (Job) Name() {}\nfunc f(a map[*os.File]Job, b map[Job]int) {\n\tfor file := range a { file.Name() }\n\tfor job := range b { job.Name() }\n}\n',
  });
  expect(callersOf(graph, 'Job.Name')).toEqual(['a.go:7']);
});
