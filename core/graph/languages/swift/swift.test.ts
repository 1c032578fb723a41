import { expect, test } from 'vitest';
import { callersOf, symbolOf } from '../../../../testing/graph';
import { markedCalls } from '../../../../testing/marked-calls';

test('Swift calls follow labels, extensions, protocols, optionals and closures', async () => {
  const { graph, found, marked } = await markedCalls({
    'Sources/Shop/Store.swift': `
      protocol Saving { func save() }
      struct Item: Saving {
        func save() {}
        static func make() -> Item { Item() } // -> Item
      }
      enum Event { case added(Item), cleared }
      class Store {
        var items: [Item] = []
        var first: Item? { items.first }
        init(size: Int) {}
        convenience init(name: String) { self.init(size: 1) } // -> Store.init
        func put(item: Item) {}
        func put(name: String, twice: Bool = false) { put(item: .make()) } // -> Store.put Item.make
        func each(limit: Int = 0, _ visit: (Item) -> Void) {}
      }`,
    'Sources/Shop/Extras.swift': `
      extension Store { func count() -> Int { 1 } }
      extension String { func shout() {} }
      struct Other { func save() {} }`,
    'Sources/App/App.swift': `import Shop
      @main struct App {
        func run(event: Event, any: Any, saving: some Saving) {
          let store = Store(name: "a") // -> Store.init~2
          store.put(name: "b") // -> Store.put~2
          let total = 1 + store.count() // -> Store.count
          guard let first = store.first else { return }
          first.save() // -> Item.save
          store.items.forEach { $0.save() } // -> Item.save
          store.each { item in item.save() } // -> Store.each Item.save
          store.items[0].save() // -> Item.save
          if let other = any as? Other { other.save() } // -> Other.save
          switch event {
          case .added(let item): item.save() // -> Item.save
          default: break
          }
          "a".shout() // -> String.shout
          saving.save() // -> Saving.save
        }
      }`,
    'Tests/ShopTests/StoreTests.swift': 'class StoreTests: XCTestCase { func testSize() { Store(size: 1) } }',
  });
  expect(found).toEqual(marked);
  expect(callersOf(graph, 'Item.save')).toContain('Sources/App/App.swift:18');
  expect(callersOf(graph, 'Store.init')).toContain('Tests/ShopTests/StoreTests.swift:1');
  expect([symbolOf(graph, 'App').entry, symbolOf(graph, 'testSize').test]).toEqual([true, true]);
  expect(graph.importsIn('Sources/App/App.swift')[0]?.targets).toContain('Sources/Shop/Store.swift');
});

test('Swift’s grammar is helped with directives, raw strings and empty parentheses', async () => {
  const { graph } = await markedCalls({
    'a.swift': `#if canImport(Darwin)
      struct A {
        @Option() var name: String
        func b() throws(Failure) {
          if #available(iOS 15, *) { c(#"a "b""#, "#", .success(()), #selector(d)) }
        }
      }
      #endif`,
  });
  expect(graph.file('a.swift')?.hasErrors).toBe(false);
  expect(graph.symbols().map(({ name }) => name)).toEqual(['A', 'name', 'b']);
});
