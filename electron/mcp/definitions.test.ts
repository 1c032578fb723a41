import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import { expect, test } from 'vitest';
import { operationSchema } from '../../core/schemas/operation';
import { tools } from '../../core/tools/table';
import { listTools } from './definitions';

test.each([[['shop']], [['shop', 'blog']], [Array.from({ length: 40 }, (_, index) => `商店 ${index}`)]])(
  'the whole table, optional tools included, is listed in under 20,000 bytes (%#)',
  (repositories) => {
    expect(Buffer.byteLength(JSON.stringify({ tools: listTools(tools, repositories) }))).toBeLessThan(20_000);
  },
);

test('the short schemas keep every argument, and every field that a result always has', () => {
  const listed = listTools(tools, ['shop']);
  for (const [index, { input, output }] of tools.entries()) {
    expect(Object.keys(listed[index]?.inputSchema.properties ?? {})).toEqual(Object.keys(input.shape));
    const always = Object.keys(output.shape).filter(
      (name) => !output.shape[name].safeParse(undefined).success,
    );
    const { properties = {}, required = [] } = listed[index]?.outputSchema ?? {};
    expect([...Object.keys(properties), ...required]).toEqual(expect.arrayContaining(always));
    expect(always).toEqual(expect.arrayContaining(required));
  }
});

test('the merged schema of operations admits real ones, and says which fields go together', () => {
  const schema = listTools(tools, ['shop']).find(({ name }) => name === 'propose_plan')?.inputSchema;
  const validate = new AjvJsonSchemaValidator().getValidator(JSON.parse(JSON.stringify(schema)));
  for (const operation of [
    { kind: 'reset', target: 'HEAD~', mode: 'hard' },
    { kind: 'rebase', onto: 'main', steps: [{ commit: 'HEAD', action: 'drop' }] },
    { kind: 'rebase', onto: null },
    { kind: 'revert', commits: ['HEAD'] },
    { kind: 'commit', commits: [{ message: 'Add', paths: ['a'] }] },
    { kind: 'drop-stash', stash: 0 },
  ]) {
    expect(validate({ operation: operationSchema.parse(operation) }).valid).toBe(true);
  }
  expect(validate({ operation: { kind: 'approve' } }).valid).toBe(false);
  expect(JSON.stringify(schema)).toContain('reset(target, mode) rebase(onto, steps?');
});
