import { expect, test } from 'vitest';
import { queryContext } from '../../../../testing/graph';
import { shop, shopFiles } from '../../../../testing/shop';
import { openRepository } from '../../../settings/trust';
import { viewQueries } from './table';

test('places in a staged change lead to their lines on disk, past unstaged edits', async () => {
  const project = shop();
  const price = shopFiles['src/price.ts'].replace('item: string', 'item: string, tax: number');
  project.write({ 'src/price.ts': price }).git('add', '--all');
  project.write({
    'src/cart.ts': `// One.\n// Two.\n${shopFiles['src/cart.ts']}`,
    'src/price.ts': `\n${price}`,
  });
  const context = queryContext(await openRepository(project.root));
  const comparison = { kind: 'staged' } as const;
  const call = { path: 'src/cart.ts', line: 11 };

  const { risks, symbols } = await viewQueries.whatChanged(context, comparison);
  expect(risks[0]?.sites).toMatchObject([call]);
  expect(symbols[0]).toMatchObject({ startLine: 1, callers: [call, { path: 'src/server.ts', line: 9 }] });

  const { rows } = await viewQueries.scene(context, { kind: 'blast', comparison });
  expect(rows.slice(0, 2)).toMatchObject([{ source: { path: 'src/price.ts', line: 2 } }, { source: call }]);

  const column = (shopFiles['src/cart.ts'].split('\n')[8]?.indexOf('price') ?? 0) + 1;
  const spot = { ...call, line: 9, column, word: 'price', staged: true };
  expect((await viewQueries.definition(context, spot)).symbols).toMatchObject([{ line: 2 }]);
});
