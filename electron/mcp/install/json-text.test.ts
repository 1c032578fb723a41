import fc from 'fast-check';
import { type ParseError, parse } from 'jsonc-parser';
import { expect, test } from 'vitest';
import { removeProperty, setProperty } from './json-text';

function strictly(text: string) {
  const errors: ParseError[] = [];
  const value = parse(text, errors, { allowTrailingComma: true });
  expect(errors, text).toEqual([]);
  return value;
}

const gap = fc
  .array(fc.constantFrom(' ', '\t', '\n', '\r\n', '/* a, "b" } */', '// c, }\n', '/* d\n */'), {
    maxLength: 3,
  })
  .map((parts) => parts.join(''));
const objectWith = (names: string[]) =>
  fc
    .tuple(
      gap,
      fc.boolean(),
      ...names.map((name) => fc.tuple(gap, gap).map(([a, b]) => `${a}"${name}": ["//", 1.50]${b}`)),
    )
    .map(([end, hasLastComma, ...properties]) => `{${properties.join(',')}${hasLastComma ? ',' : ''}${end}}`);
const commentsIn = (text: string) => text.match(/\/\* .[^*]*\*\/|\/\/ c, \}(?=\r?\n)/g);

test('adding a property and removing it gives back every byte', () => {
  fc.assert(
    fc.property(objectWith(['a', '商店']), (text) => {
      const added = setProperty(text, [], 'ours', { args: ['$&', 'C:\\项目 (副本)'] });
      expect(strictly(added)).toEqual({ ...strictly(text), ours: { args: ['$&', 'C:\\项目 (副本)'] } });
      expect(removeProperty(added, [], 'ours')).toBe(text);
    }),
    { seed: 6, numRuns: 500 },
  );
});

test('removing a property keeps the others and every comment, wherever it stands', () => {
  const orders = [['ours'], ['ours', 'a'], ['a', 'ours'], ['a', 'ours', 'b'], ['ours', 'a', 'ours']];
  fc.assert(
    fc.property(fc.oneof(...orders.map(objectWith)), (text) => {
      const { ours: _ours, ...others } = strictly(text);
      const removed = removeProperty(text, [], 'ours');
      expect(strictly(removed)).toEqual(others);
      expect(commentsIn(removed)).toEqual(commentsIn(text));
    }),
    { seed: 6, numRuns: 1000 },
  );
});

test("a new property takes the file's tabs and line ends, below a comment on the brace's line", () => {
  expect(setProperty('{\r\n\t"s": { // mine\r\n\t\t"a": {"b":1}\r\n\t}\r\n}', ['s'], 'ours', { c: 2 })).toBe(
    '{\r\n\t"s": { // mine\r\n\t\t"ours": {\r\n\t\t\t"c": 2\r\n\t\t},\r\n\t\t"a": {"b":1}\r\n\t}\r\n}',
  );
});
