import { expect, test } from 'vitest';
import { callersOf, graphOf, symbolOf } from '../../../../testing/graph';

const store = `class Store:
    def save(self, item, *, force=False): ...
    @classmethod
    def open(cls) -> "Store": ...
class Other:
    def save(self): ...
def load(): ...`;

test('follows packages, relative imports and re-exports, and not a name that only looks the same', async () => {
  const graph = await graphOf({
    'src/shop/__init__.py': 'from .store import load as fetch\nfrom .store import *\nfrom . import store',
    'src/shop/store.py': store,
    'src/shop/api/__init__.py': '',
    'src/shop/api/views.py': 'from ..store import load\nload()\ndef view(load): load()',
    'src/shop/json.py': 'import json\ndef load(): json.load()',
    'tests/test_shop.py': `import shop.store, shop.store as s
from shop import fetch, load, gone
shop.store.load()
s.load()
fetch()
load()`,
  });
  expect(callersOf(graph, 'src/shop/store.py#load')).toEqual([
    'src/shop/api/views.py:2',
    ...[3, 4, 5, 6].map((line) => `tests/test_shop.py:${line}`),
  ]);
  expect(callersOf(graph, 'src/shop/json.py#load')).toEqual([]);
  expect(graph.unresolvedNamed('gone')).toMatchObject([{ reason: 'missing' }]);
  expect(symbolOf(graph, 'Store.save').arity).toEqual({ min: 1, max: 2 });
});

test.each([
  ['an annotation', 'def f(s: Store): s.save(1)'],
  ['an optional', 'def f(s: Optional["Store"] = None): s.save(1)'],
  ['a union with None', 'def f(s: "Store | None"): s.save(1)'],
  ['a class method', 'Store.open().save(1)'],
  ['a class as a value', 'def f(kind: type[Store]): kind().save(1)'],
  ['a list', 'def f(all: list[Store]): [s.save(1) for i, s in enumerate(all)]'],
  ['a dictionary', 'def f(all: dict[str, Store]):\n  for k, s in all.items(): s.save(1)'],
  ['an inferred result', 'def make(): return 1, Store()\nn, s = make()\ns.save(1)'],
  [
    'an attribute',
    'class A:\n  def f(self): self.s.save(1)\n  def __init__(self):\n    self.s = None\n    self.s = Store()',
  ],
  ['a property', 'class A:\n  @property\n  def s(self) -> Store: ...\nA().s.save(1)'],
  ['super', 'class A(Store):\n  def save(self): super().save(1)'],
  [
    'the first of two bases',
    'from store import Other\nclass A(Store, Other):\n  def f(self): super().save(1)',
  ],
  ['inheritance', 'class A(Store):\n  def f(this): this.save(1)'],
  ['a context manager', '@contextmanager\ndef opened(): yield Store()\nwith opened() as s: s.save(1)'],
  ['the latest assignment', 'from store import Other\ndef f():\n  s = Other()\n  s = Store()\n  s.save(1)'],
  ['an assignment from itself', 'def f():\n  s = Store()\n  if s: s = s.open()\n  s.save(1)'],
  ['an awaited result', 'async def make() -> Store: ...\nasync def f(): (await make()).save(1)'],
  ['a bound type variable', 'T = TypeVar("T", bound=Store)\ndef f(s: T): s.save(1)'],
])('knows the receiver from %s', async (_, code) => {
  const graph = await graphOf({ 'store.py': store, 'a.py': `from store import Store\n${code}` });
  const line = code.split('\n').findIndex((text) => text.includes('.save(1)')) + 2;
  expect(callersOf(graph, 'Store.save')).toEqual([`a.py:${line}`]);
  expect(callersOf(graph, 'Other.save')).toEqual([]);
});

test('a receiver of unknown type is only possible, and a method is no bare name', async () => {
  const graph = await graphOf({ 'a.py': 'class A:\n  def run(self): run()\ndef f(x): x.run()' });
  expect(callersOf(graph, 'A.run')).toEqual(['a.py:3?']);
});

test('a local that a branch assigns again may have either type', async () => {
  const graph = await graphOf({
    'a.py': `${store}\ndef f(c):\n  s = Store()\n  if c: s = Other()\n  s.save(*c)`,
  });
  expect([...callersOf(graph, 'Store.save'), ...callersOf(graph, 'Other.save')]).toEqual([
    'a.py:11',
    'a.py:11',
  ]);
});

test('in a diamond, an override comes before the shared base', async () => {
  const graph = await graphOf({
    'a.py': `${store}\nclass B(Store): ...\nclass C(Store):\n  def save(self): ...\nclass D(B, C): ...\nD().save()`,
  });
  expect(callersOf(graph, 'C.save')).toEqual(['a.py:12']);
  expect(callersOf(graph, 'Store.save')).toEqual([]);
});

test('a test is given the result of the fixture that its parameter names', async () => {
  const graph = await graphOf({
    'store.py': store,
    'conftest.py': 'from store import Store\n@pytest.fixture\ndef s(): yield Store()',
    'test_a.py': 'def test_a(s): s.save(1)\n@pytest.mark.parametrize("s", [])\ndef test_b(s): s.save(1)',
    'test_b.py': 'from store import Other\ndef test_a(s): s.save()\n@pytest.fixture\ndef s(): return Other()',
  });
  expect(callersOf(graph, 'Store.save')).toEqual(['test_a.py:1', 'test_a.py:3?']);
  expect(callersOf(graph, 'Other.save')).toEqual(['test_b.py:2']);
});

test('finds routes, tools and entry points', async () => {
  const graph = await graphOf({
    'a.py': `from flask import Blueprint
users = Blueprint("users", __name__, url_prefix="/users")
@users.route("/<id>", methods=["GET", "PUT"])
def user(id): ...
@mock.patch("a.b")
def main(): ...
if __name__ == "__main__": main()`,
    'b.py':
      'items = APIRouter(prefix="/items")\n@items.post("")\nasync def add(): ...\n@mcp.tool()\ndef search(): ...',
    'urls.py': `from django.urls import path
from . import views
urlpatterns = [path("a/", views.home), path("b/", views.Page.as_view()), path("c/", include("c.urls"))]`,
    'views.py': 'def home(request): ...\nclass Page: ...',
  });
  expect(graph.routes().map((r) => `${r.framework} ${r.method} ${r.path} ${r.handler?.name}`)).toEqual([
    'Flask GET /users/<id> user',
    'Flask PUT /users/<id> user',
    'FastAPI POST /items add',
    'MCP TOOL search search',
    'Django ANY /a/ home',
    'Django ANY /b/ Page',
  ]);
  expect(graph.symbols().filter(({ entry }) => entry)).toMatchObject([{ name: 'main' }]);
});

test('a local that was just constructed runs no override, but a parameter, a field or `cls()` may', async () => {
  const graph = await graphOf({
    'a.py': `class Base:
    def run(self): ...
    @classmethod
    def make(cls): cls().run()
class Sub(Base):
    def run(self): ...
shared = Base()
def f(given: Base):
    made = Base()
    made.run()
    given.run()
    shared.run()`,
  });
  expect(callersOf(graph, 'Sub.run')).toEqual(['a.py:4', 'a.py:11', 'a.py:12']);
});

test('a module taken from a package by name is imported', async () => {
  const graph = await graphOf({
    'pkg/__init__.py': 'from . import sub',
    'pkg/sub.py': '',
    'pkg/other.py': 'from . import sub as s',
    'bare/sub.py': '',
    'main.py': 'from pkg import sub, other\nfrom bare import sub as b',
  });
  const targets = (path: string) => graph.importsIn(path).flatMap((one) => one.targets);
  expect(targets('main.py')).toEqual(['pkg/__init__.py', 'pkg/sub.py', 'pkg/other.py', 'bare/sub.py']);
  expect(targets('pkg/other.py')).toContain('pkg/sub.py');
  expect(targets('pkg/__init__.py')).toContain('pkg/sub.py');
});

test('a method that is called on its class runs no override, and `cls()` calls the constructor', async () => {
  const graph = await graphOf({
    'a.py': 'class Base:\n  def save(self): pass\nclass Sub(Base):\n  def save(self): Base.save(self)\n',
    'b.py': 'class Cart:\n  def __init__(self): pass\n  @classmethod\n  def empty(cls): return cls()\n',
  });
  expect([callersOf(graph, 'Base.save'), callersOf(graph, 'Sub.save')]).toEqual([['a.py:4'], []]);
  expect(callersOf(graph, 'Cart.__init__')).toEqual(['b.py:4']);
});
