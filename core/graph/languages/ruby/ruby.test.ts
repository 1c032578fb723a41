import { expect, test } from 'vitest';
import { callersOf, graphOf } from '../../../../testing/graph';

const project = {
  'lib/shop.rb': `module Shop
  module Saving; def save; end; end
  class Store; def initialize; end; def self.open; new; end; def open; end; end
end
class Store; def save; end; end`,
  'lib/shop/reopened.rb': 'class Shop::Store; include Shop::Saving; end',
};

const withApp = (code: string) => graphOf({ ...project, 'app.rb': `require 'shop'\n${code}` });

test.each([
  ['a full name', 'Shop::Store.new.save'],
  ['the nearest constant', 'module Shop; class A; def f; Store.new.save; end; end; end'],
  ['the result of a class method', 'store = Shop::Store.open; [1].each { store.save }'],
  ['a third opening', 'module Shop; class Store; def f; save; end; end; end'],
  ['a callback', 'class A < Shop::Store; def s; Shop::Store.new; end; before { s.save }; end'],
  ['super', 'class A < Shop::Store; def save; super; end; end'],
  [
    'an attribute',
    'class A; attr_reader :s; def initialize; @s = Shop::Store.new; end; def f; s.save; end; end',
  ],
  ['extend', 'class A; extend Shop::Saving; class << self; def f; save; end; end; end'],
])('finds a method mixed into a reopened class through %s', async (_, code) => {
  const graph = await withApp(code);
  expect(callersOf(graph, 'Saving.save')).toEqual(['app.rb:2']);
  expect(callersOf(graph, 'lib/shop.rb#Store.save')).toEqual([]);
});

test('tells a class method from an instance method, and new calls initialize', async () => {
  const graph = await withApp('store = Shop::Store.open\nstore.open\nShop::Store.new');
  expect(callersOf(graph, 'Shop.Store.open')).toEqual(['app.rb:2']);
  expect(callersOf(graph, 'Shop.Store.open~2')).toEqual(['app.rb:3']);
  expect(callersOf(graph, 'initialize')).toEqual(['app.rb:4', 'lib/shop.rb:3']);
  expect(graph.importsIn('app.rb')[0]?.targets).toEqual(['lib/shop.rb']);
});

test('a class does not answer with a method of its instances', async () => {
  const graph = await withApp('class User; def name; end; end\nUser.name');
  expect(callersOf(graph, 'User.name')).not.toContain('app.rb:3');
});

test('a local is no call, and an unknown receiver or self is only possible', async () => {
  const graph = await withApp(
    'class Store\ndef f(save); save; end\ndef g(x); x.save; end\ndef h(x); x.instance_eval { save }; end\nend',
  );
  expect(callersOf(graph, 'lib/shop.rb#Store.save')).toEqual(['app.rb:4?', 'app.rb:5?']);
});
