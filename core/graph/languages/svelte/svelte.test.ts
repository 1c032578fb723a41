import { expect, test } from 'vitest';
import { callersOf, graphOf, symbolOf } from '../../../../testing/graph';

test('a Svelte template calls what its script declares and imports', async () => {
  const graph = await graphOf({
    'src/lib/shop.ts': `export class Item { price() {} } export const user = writable(1);
      export function total() {} export function focus() {} export function load(): Item[] { return []; }`,
    'src/lib/Card.svelte': '<p>card</p>',
    'src/lib/index.ts': `export { default as Card } from '$lib/Card.svelte';`,
    'src/App.svelte': `<script lang="ts">
      import { Card } from '$lib';
      import { focus, load, total, user } from '$lib/shop';
      let items = $state(load());
      function save() {}
      </script>
      <Card on:click={save} title="a {total()} it's" {...$user} use:focus />
      {#each items as item, index (item.price())}
        {@const first = item}
        <a onclick={() => { if (index > 1) save(); }}>{first.price()}{\`}\${index}\`}</a>
      {:else}
        <p>total() isn't code</p>
      {/each}
      {#snippet row(total)}{total()}{/snippet}
      {#if total()}{@render row(1)}{:else if save()}{/if}
      <style>a { color: total() }</style>`,
  });
  const lines = (name: string) => callersOf(graph, name).map((place) => place.replace('src/App.svelte:', ''));
  expect(graph.file('src/App.svelte')?.hasErrors).toBe(false);
  expect(['Card', 'save', 'total', 'price', 'focus'].map(lines)).toEqual([
    ['7'],
    ['7', '10', '15'],
    ['7', '15'],
    ['8', '10'],
    ['7'],
  ]);
  expect(graph.usesOf(symbolOf(graph, 'user')).map(({ line }) => line)).toEqual([3, 7]);
  expect(graph.unresolvedIn('src/App.svelte')).toEqual([]);
});
