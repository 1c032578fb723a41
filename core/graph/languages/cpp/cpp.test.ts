import { expect, test } from 'vitest';
import { markedCalls } from '../../../../testing/marked-calls';

test('C++ calls follow namespaces, classes, out-of-line methods and pointers', async () => {
  const { graph, found, marked } = await markedCalls({
    'include/shop/store.h': `namespace shop {
      struct Item { void save() {} void reset() {} };
      class Base { public: void close() {} };
      class SHOP_EXPORT Store : public Base { public: Store(int size); Item* find(int id, int hint = 0); std::vector<Item> items; };
      }`,
    'src/store.cc': `#include "shop/store.h"
      namespace shop {
      Store::Store(int size) {}
      Item* Store::find(int id, int hint) { close(); items[id].save(); } // -> Base.close Item.save
      }`,
    'src/main.cc': `#include "shop/store.h"
      using namespace shop;
      template <class T> void any(T thing) { thing.save(); } // -> Item.save?
      int main() {
        Store store(1); // -> Store Store.Store
        store.find(1)->save(); // -> Store.find Item.save
        for (auto& item : store.items) item.save(); // -> Item.save
        auto owned = std::make_unique<shop::Item>();
        owned->save(); owned.reset(); // -> Item.save
      }`,
  });
  expect(found).toEqual(marked);
  expect(graph.symbolsAt('src/main.cc', 6, 16).map(({ path }) => path)).toEqual(['src/store.cc']);
  expect(graph.importsIn('src/store.cc')[0]?.targets).toEqual(['include/shop/store.h']);
});

test('C calls reach the definition, and never a static function of another file', async () => {
  const { graph, found, marked } = await markedCalls({
    'list.h':
      'static int size(void) {}\ntypedef struct { void (*drop)(void); } List;\nList *make(void);\n#define MAKE() make() // -> make',
    'list.c': '#define assert(x)\nstatic void grow(void) {}\nList *make(void) { grow(); } // -> grow',
    'main.c': `#include "list.h"
      int main(void) {
        size(); // -> size
        assert(1); // -> assert?
        grow(); // ->
        make()->drop(); // -> make List.drop
        MAKE(); // -> MAKE
        #ifndef MIN
        #define MIN(a, b) a
        #endif
        MIN(1, 2); // -> main.MIN?
      }`,
  });
  expect(found).toEqual(marked);
  expect(graph.symbolsAt('main.c', 6, 10).map(({ path }) => path)).toEqual(['list.c']);
});
