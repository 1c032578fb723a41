import { expect, test } from 'vitest';
import { callersOf, graphOf } from '../../../../testing/graph';
import { markedCalls } from '../../../../testing/marked-calls';

test('Kotlin symbols have their kinds, containers, lines and signatures', async () => {
  const graph = await graphOf({
    'Cart.kt': `package shop
      data class Cart(
        val owner: String,
        size: Int = 0,
      ) : Base() {
        private val items = listOf(1)
        val total: Int
          get() = items.size
        constructor() : this("")
        fun add(vararg more: Int) {
          val local = 1
        }
        companion object {
          fun empty() = Cart()
        }
      }
      object Registry
      enum class Size { SMALL }
      fun Cart.describe(): String = owner
      typealias Carts = List<Cart>
      fun main() {}`,
  });
  expect(graph.file('Cart.kt')?.hasErrors).toBe(false);
  expect(
    graph
      .symbols()
      .map((symbol) => `${symbol.kind} ${symbol.id.slice(8)} ${symbol.startLine}-${symbol.endLine}`),
  ).toEqual([
    'class Cart 2-16',
    'constructor Cart.Cart 2-5',
    'field Cart.owner 3-3',
    'field Cart.items 6-6',
    'field Cart.total 7-8',
    'constructor Cart.Cart~2 9-9',
    'method Cart.add 10-12',
    'class Cart.Companion 13-15',
    'method Cart.Companion.empty 14-14',
    'class Registry 17-17',
    'enum Size 18-18',
    'field Size.SMALL 18-18',
    'function describe 19-19',
    'type Carts 20-20',
    'function main 21-21',
  ]);
  expect(graph.symbol('Cart.kt#describe')?.signature).toBe('fun Cart.describe(): String');
  expect(graph.symbol('Cart.kt#main')?.entry).toBe(true);
});

test('Kotlin calls follow imports, inferred types, extensions, receivers and smart casts', async () => {
  const { graph, found, marked } = await markedCalls({
    'a/Store.kt': `package a
      open class Base<T> {
        fun first(): T = TODO()
        open fun run() {}
      }
      class Item {
        fun save() {}
      }
      class Store(val items: List<Item>) : Base<Item>() { // -> Base
        override fun run() {}
        companion object {
          fun open() = Store(listOf()) // -> Store Store.Store
        }
      }
      fun Store.clear() = first().save() // -> Base.first Item.save
      fun String.shout() = this
      fun java.io.File.slurp() = 1
      infix fun Item.into(store: Store) {}
      fun store(name: String = "", build: Store.() -> Unit) {}`,
    'b/Main.kt': `package b
      import a.*
      import a.slurp
      class Other {
        fun save() {}
      }
      fun main(base: Base<Item>, any: Any, file: java.io.File) {
        val store = Store.open() // -> Store.Companion.open
        store.clear() // -> clear
        store.items.forEach { it.save() } // -> Item.save
        for (item in store.items) item into store // -> into
        store.items.firstOrNull()?.let { found -> found.save() } // -> Item.save
        Other().apply { save() }.save() // -> Other Other.save Other.save
        if (any is Other) any.save() // -> Other.save
        when (any) {
          is Item -> any.save() // -> Item.save
        }
        val later by lazy { Item() } // -> Item
        later.save() // -> Item.save
        "a".trim().shout() // -> shout
        file.slurp() // -> slurp
        base.run() // -> Base.run
      }
      fun build() = store { clear() } // -> store clear`,
  });
  expect(found).toEqual(marked);
  expect(callersOf(graph, 'Store.run')).toEqual(['b/Main.kt:22']);
});

test('Kotlin and Java call each other', async () => {
  const { found, marked } = await markedCalls({
    'a/Shapes.kt': `package a
      class Shape(var owner: Owner)
      fun area(shape: Shape) = shape.owner.greet() // -> Owner.greet`,
    'a/Owner.java': `package a;
      public class Owner {
        void greet() { ShapesKt.area(null); } // -> area
      }`,
    'b/Main.java': `package b;
      import a.Shape; import a.ShapesKt;
      class Main {
        void run(Shape shape) {
          shape.getOwner().greet(); // -> Shape.owner Owner.greet
          ShapesKt.area(shape); // -> area
        }
      }`,
  });
  expect(found).toEqual(marked);
});

test('Spring and Ktor routes join their prefixes', async () => {
  const { routes } = await markedCalls({
    'Pets.kt': `@RequestMapping("/pets")
      class Pets {
        @GetMapping fun list() {}
        @PostMapping(path = ["/new", "add"], produces = ["text/html"]) fun add() {}
        @RequestMapping("/{id}", method = [RequestMethod.PUT]) fun put() {}
      }`,
    'Server.kt': `import io.ktor.server.routing.*
      fun Application.module() {
        routing {
          get("/") { cache.get("a") { 1 } }
          route("/api") { authenticate { users() } }
        }
      }
      fun Route.users() {
        route("/users") {
          post { }
        }
      }`,
  });
  expect(routes).toEqual([
    'GET /pets list',
    'POST /pets/new add',
    'POST /pets/add add',
    'PUT /pets/{id} put',
    'GET / GET /',
    'POST /api/users POST /users',
  ]);
});

test.each([
  ['a body on one line', 'class A { fun b() {} }', 'A A.b'],
  ['an annotated annotation', '@Target(Kind.CLASS)\nannotation class A\n@Keep\nactual fun b() {}', 'A b'],
  ['a class that delegates', 'class A(c: C) : C by c {\n  fun b() {}\n}', 'A A.A A.b'],
  ['a constructor on a later line', 'class A\n@One\n@Two\nconstructor(val b: B)', 'A A.A A.b'],
  ['a nested one', 'class A {\n  class B\n  internal constructor(val c: C)\n}', 'A A.B A.B.B A.B.c'],
  ['modifiers as names', 'fun open() {\n  final = true\n  open()\n}', 'open'],
  ['newer syntax', 'context(a: A)\nfun b() = when (a) {\n  is B if a.c -> $$"$d"\n}', 'b'],
])('Kotlin’s grammar is helped with %s', async (_, text, ids) => {
  const graph = await graphOf({ 'a.kt': text });
  expect(graph.file('a.kt')?.hasErrors).toBe(false);
  expect(graph.symbols().map(({ id }) => id.slice(5))).toEqual(ids.split(' '));
});

test('a Kotlin file that ends in an annotation does not hang the parser', async () => {
  const graph = await graphOf({ 'a.kt': 'class A\n@Inject' });
  expect(graph.file('a.kt')?.hasErrors).toBe(true);
});

test('an extension applies through an alias of its type, and only where it is imported', async () => {
  const { graph, found, marked } = await markedCalls({
    'a/Box.kt': 'package a\nclass Box<T>\ntypealias Parcel = Box<Int>',
    'a/Send.kt': 'package a\nfun Parcel.send() {}',
    'b/Post.kt': 'package b\nimport a.Box\nfun Box<*>.send() {}',
    'c/Main.kt': 'package c\nimport a.*\nfun main(box: Box<Int>) = box.send() // -> send',
  });
  expect(found).toEqual(marked);
  expect(callersOf(graph, 'a/Send.kt#send')).toEqual(['c/Main.kt:3']);
  expect(graph.file('a/Box.kt')?.language).toBe('kotlin');
});
