import { expect, test } from 'vitest';
import { callersOf } from '../../../../testing/graph';
import { markedCalls } from '../../../../testing/marked-calls';

test('Java calls follow packages, imports, inheritance and declared types', async () => {
  const { graph, found, marked } = await markedCalls({
    'a/Store.java': `package a;
      public class Store extends Base<Item> {
        public Store(int size) { super(); } // -> Base Base.Base
        public static Store open() { return Store.make(); } // -> Store.make
        static Store make() { return new Store(1); } // -> Store Store.Store
        void put(int a) {} void put(int a, int b) {} void put(String a, String b) {}
        Item open; void clear() { put(); open(); } // -> Base.put Store.open
        void run() { int first = first().size(); } // -> Base.first Item.size
      }`,
    'a/Base.java':
      'package a; class Base<T> { Base() {} void put() {} T first() { return null; } void run() {} }',
    'a/Item.java': 'package a; public record Item(int size) { void save() {} }',
    'b/Other.java': 'package b; class Other { void save() {} void log(String text) {} }',
    'b/Main.java': `package b;
      import a.*; import java.util.List; import org.lib.Mapper; import static a.Store.open;
      class Main extends Other { void log(int code) {} void save() { log(x); save(); } // -> Main.log? Other.log? Main.save
        List<Item> items;
        void main(Mapper mapper, Base<Item> base) {
          var store = open(); // -> Store.open
          store.put(1); // -> Store.put
          store.put(x, y); // -> Store.put~2? Store.put~3?
          items.forEach(item -> item.save()); // -> Item.save
          for (var item : this.items) item.save(); // -> Item.save
          if (base instanceof Other other) other.save(); // -> Other.save
          mapper.save(); // ->
          mapper.convert(store).save(); // -> Item.save? Main.save? Other.save?
          base.run(); // -> Base.run
        }
      }`,
  });
  expect(found).toEqual(marked);
  expect(callersOf(graph, 'Store.run')).toEqual([expect.stringContaining('b/Main.java:14')]);
});

test('Spring routes join the paths of the class and the method', async () => {
  const { routes } = await markedCalls({
    'Pets.java': `@RequestMapping("/pets") class Pets {
      @GetMapping void list() {}
      @PostMapping(path = {"/new", "add"}, produces = "text/html") void add() {}
      @RequestMapping(value = "/{id}", method = RequestMethod.PUT) void put() {}
    }`,
  });
  expect(routes).toEqual([
    'GET /pets list',
    'POST /pets/new add',
    'POST /pets/add add',
    'PUT /pets/{id} put',
  ]);
});
