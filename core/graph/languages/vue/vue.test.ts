import { expect, test } from 'vitest';
import { callersOf, graphOf, symbolOf } from '../../../../testing/graph';

const shop = `export class Item { price() {} }
  export function total() {} export function save() {} export function load(): Item[] { return []; }`;

test('a Vue template calls what its script setup declares and imports', async () => {
  const graph = await graphOf({
    'src/shop.ts': shop,
    'src/MyCard.vue': '<template><p>card</p></template>',
    'src/components/cart/Badge.vue': '<template><b /></template>',
    'src/main.ts': `import App from '@/App'; import Card from './MyCard.vue'; mount(App, Card);`,
    'src/App.vue': `<script setup lang="ts">
      import { ref } from 'vue';
      import MyCard from './MyCard.vue';
      import { type Item, load, save, total } from './shop';
      const items = ref(load());
      defineProps<{ first: Item }>();
      </script>
      <template>
        <MyCard :title="first.price() > 1 ? 'a' : 'b'" @click="save" />
        <my-card @close="open = false; save()">{{ total() }} total() <!-- {{ total() }} --></my-card>
        <li :key="item.price()" v-for="(item, index) in items">{{ item.price() }}</li>
        <CartBadge #default="{ total }">{{ total() }}</CartBadge>
      </template>
      <style>a { color: total() }</style>`,
  });
  expect(graph.file('src/App.vue')?.hasErrors).toBe(false);
  expect(callersOf(graph, 'total')).toEqual(['src/App.vue:10']);
  expect(callersOf(graph, 'save')).toEqual(['src/App.vue:9', 'src/App.vue:10']);
  expect(callersOf(graph, 'price')).toEqual(['src/App.vue:9', 'src/App.vue:11', 'src/App.vue:11']);
  expect(callersOf(graph, 'MyCard')).toEqual(['src/App.vue:9', 'src/App.vue:10']);
  expect(callersOf(graph, 'Badge')).toEqual(['src/App.vue:12']);
  expect(graph.importsIn('src/main.ts').flatMap(({ targets }) => targets)).toEqual([
    'src/App.vue',
    'src/MyCard.vue',
  ]);
  expect(graph.usesOf(symbolOf(graph, 'App')).map(({ path }) => path)).toContain('src/main.ts');
});

test('the Options API’s sections and mixins are members of `this` and of the template', async () => {
  const graph = await graphOf({
    'shop.ts': shop,
    'paging.js': 'export default { methods: { next() {} } }',
    'Card.vue': '<template><p /></template>',
    'Cart.vue': `<template><card @click="save" @next="next">{{ sum }} {{ title }} {{ $t('a') }}</card></template>
      <script>
      import { save } from './shop'; import paging from './paging'; import Card from './Card.vue';
      export default {
        components: { Card }, mixins: [paging], props: ['title'],
        computed: { sum() { return this.count(); } },
        mounted() { this.save(); this.next(); this.$emit('ready'); },
        methods: { count() {}, save() { save(); } },
      };
      </script>`,
  });
  expect(callersOf(graph, 'Cart.save')).toEqual(['Cart.vue:1', 'Cart.vue:7']);
  expect(callersOf(graph, 'shop.ts#save')).toEqual(['Cart.vue:8']);
  expect(callersOf(graph, 'Cart.count')).toEqual(['Cart.vue:6']);
  expect(callersOf(graph, 'next')).toEqual(['Cart.vue:1', 'Cart.vue:7']);
  expect(callersOf(graph, 'Card')).toEqual(['Cart.vue:1']);
  expect(graph.usesOf(symbolOf(graph, 'Cart.sum'))).toHaveLength(1);
  expect(graph.unresolvedIn('Cart.vue').filter(({ reason }) => reason !== 'unknown')).toEqual([]);
});

test('a template in another language is admitted, and equal files keep their own names', async () => {
  const text = '<template lang="pug">p {{ total() }}</template>';
  const graph = await graphOf({ 'One.vue': text, 'Two.vue': text });
  expect(graph.file('One.vue')?.hasErrors).toBe(true);
  expect(graph.symbols().map(({ name }) => name)).toEqual(['One', 'Two']);
});
