import { expect, test } from 'vitest';
import { channels } from './table';

test('no channel takes whatever it is sent', () => {
  const lax = Object.entries(channels).filter(([, { input }]) => input.safeParse(Symbol()).success);
  expect(lax.map(([name]) => name)).toEqual([]);
});
