import { expect, test } from 'vitest';
import { isWithin, withinAny } from './paths';

test.each([
  ['src/app', true],
  ['src/app/deep/a.ts', true],
  ['src/apple', false],
  ['src', false],
  ['lib/src/app', false],
])('whether %s is within src/app is %s', (path, expected) => {
  expect([isWithin(path, 'src/app'), withinAny(['docs', 'src/app'])(path)]).toEqual([expected, expected]);
  expect(isWithin(path, '')).toBe(true);
});
