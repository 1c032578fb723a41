import { expect, test } from 'vitest';
import { orderTests } from './order-tests';

test('tests that are named after a symbol come before nearer ones, but not before direct or certain ones', () => {
  const row = (name: string, distance: number, path = 'test_client.py') =>
    ({ name, path, line: 1, distance, confidence: 'certain' }) as const;
  const ordered = orderTests({ name: '_redirect_headers', container: 'Client' }, [
    row('test_direct', 1),
    row('test_near', 2),
    row('test_far', 3),
    row('test_301', 4, 'test_redirects.py'),
    row('drops a header when redirected', 5),
    { ...row('test_redirect_headers', 1), confidence: 'possible' },
  ]);
  expect(ordered.map(({ name }) => name)).toEqual([
    'test_direct',
    'drops a header when redirected',
    'test_301',
    'test_near',
    'test_far',
    'test_redirect_headers',
  ]);
});
