import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { toolReference } from './reference';

test('docs/tools.md is what "npm run docs" writes from the tool table', () => {
  expect(readFileSync(new URL('../../docs/tools.md', import.meta.url), 'utf8')).toBe(toolReference());
});
