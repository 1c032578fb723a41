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
