import { expect, test } from 'vitest';
import { callersOf, symbolOf } from '../../../../testing/graph';
import { markedCalls } from '../../../../testing/marked-calls';

test('Dart calls follow packages, parts, mixins, extensions, cascades and patterns', async () => {
  const { graph, found, marked } = await markedCalls({
    'pubspec.yaml': 'name: shop',
    'lib/shop.dart': `export 'src/store.dart';`,
    'lib/src/item.dart': 'class Item { void save() {} } void hidden() {}',
    'lib/src/store.dart': `import 'item.dart';
      export 'item.dart' show Item;
      part 'other.dart';
      mixin Logs { void log() {} }
      abstract class Base<T> { Base(); T first() => throw 1; void run(); }
      class Store extends Base<Item> with Logs {
        final List<Item> items;
        Store(this.items) : super(); // -> Base Base.Base
        factory Store.empty() => Store([]); // -> Store Store.Store
        int get size => 1;
        set size(int value) {}
        @override
        void run() { log(); first().save(); } // -> Logs.log Base.first Item.save
        Future<Item> load() async => Item(); // -> Item
      }
      extension on Store { void clear() {} }`,
    'lib/src/other.dart': `part of 'store.dart';
      class Other { void save() { hidden(); } } // -> hidden`,
    'bin/main.dart': `import 'package:shop/shop.dart';
      import 'package:shop/shop.dart' as shop;
      void main(Object any, Base<Item> base) async {
        final store = shop.Store.empty()..clear()..run(); // -> Store.empty Store.clear Store.run
        store.items.forEach((item) => item.save()); // -> Item.save
        for (final item in store.items) item.save(); // -> Item.save
        (await store.load()).save(); // -> Store.load Item.save
        if (any is Other) any.save(); // -> Other.save
        if (any case Store(:final items)) items[0].save(); // -> Item.save
        hidden(); // ->
        base.run(); // -> Base.run
        store.size = store.size;
      }`,
    'test/store_test.dart': `import 'package:shop/shop.dart';
      void main() { test('is empty', () { Store.empty(); }); }`,
  });
  expect(found).toEqual(marked);
  expect(callersOf(graph, 'Store.run')).toEqual(['bin/main.dart:4', 'bin/main.dart:11']);
  expect(graph.usesOf(symbolOf(graph, 'Store.empty')).at(-1)?.from?.name).toBe('is empty');
  const columns = (name: string) => graph.usesOf(symbolOf(graph, name)).map(({ column }) => column);
  expect([columns('Store.size~2'), columns('Store.size')]).toEqual([[15], [28]]);
  expect(symbolOf(graph, 'Store.run')).toMatchObject({
    startLine: 12,
    endLine: 13,
    signature: '@override void run()',
  });
  expect(symbolOf(graph, 'bin/main.dart#main').entry).toBe(true);
});
