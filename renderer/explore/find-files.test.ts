import { expect, test } from 'vitest';
import { fileFinder } from './find-files';

const find = fileFinder({
  paths: [
    'docs/session/intro.md',
    'lib/old/auth/session.ts',
    'src/auth/session.ts',
    'src/auth/sessions.ts',
    'src/use-session.ts',
    'src/SendAsSoonAsItsOn.ts',
    'src/cafe\u0301 (1).md',
    'vendor/session',
  ],
  special: [{ path: 'vendor/session', type: 'submodule', id: '' }],
});
const paths = (typed: string, limit = 9) => find(typed, limit).map(({ path }) => path);

test('a whole name comes before its start, its middle and a folder, and scattered letters are the last resort', () => {
  expect(paths('Session')).toEqual([
    'src/auth/session.ts',
    'lib/old/auth/session.ts',
    'src/auth/sessions.ts',
    'src/use-session.ts',
    'docs/session/intro.md',
  ]);
  expect(find('Session', 3).map(({ isExact }) => isExact)).toEqual([true, true, false]);
  expect(paths('sndson')).toEqual(['src/SendAsSoonAsItsOn.ts']);
  for (const typed of ['Session', 's', 'on', 'auth', 'src/s', 'session.ts', '1'])
    expect(paths(typed, 2), typed).toEqual(paths(typed).slice(0, 2));
});

test('folders narrow it, a line may follow, and any character is text', () => {
  for (const typed of ['old/sess', 'old sess', './lib/old/auth/session.ts', 'old\\auth\\session.ts:'])
    expect(paths(typed)).toEqual(['lib/old/auth/session.ts']);
  expect(find('use-session.ts:12:5', 9)).toEqual([{ path: 'src/use-session.ts', line: 12, isExact: true }]);
  expect(paths('café (')).toEqual(['src/cafe\u0301 (1).md']);
  for (const typed of ['', '/', ':3', '[a-z]+', '^']) expect(paths(typed)).toEqual([]);
});

test('the underscores before a private name need not be typed', () => {
  const found = fileFinder({ paths: ['clients.md', 'a_client.py', 'lib/_client.py'], special: [] })(
    'client',
    9,
  );
  expect(found.map(({ path }) => path)).toEqual(['lib/_client.py', 'clients.md', 'a_client.py']);
});
