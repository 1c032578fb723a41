import { globSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { describe, expect, test } from 'vitest';
import { messageTemplates } from '../../testing/message-templates';

const readJson = (path: string) => JSON.parse(readFileSync(path, 'utf8'));

function flatten(tree: object, prefix = ''): [string, string][] {
  return Object.entries(tree).flatMap(([key, value]) =>
    typeof value === 'string' ? [[prefix + key, value]] : flatten(value, `${prefix}${key}.`),
  );
}

/** Each key with the values that it takes. Chinese has one plural form, so only that one is compared. */
function placeholdersByKey(path: string) {
  const entries = flatten(readJson(path)).filter(([key]) => !key.endsWith('_one'));
  return Object.fromEntries(
    entries.map(([key, text]) => [key, [...new Set(text.match(/(?<=\{\{)\w+/g))].sort()]),
  );
}

describe('the interface is complete in Simplified Chinese', () => {
  test.each(globSync('resources/locales/en/*.json').map((path) => basename(path)))('%s', (name) => {
    expect(placeholdersByKey(`resources/locales/zh-CN/${name}`)).toEqual(
      placeholdersByKey(`resources/locales/en/${name}`),
    );
  });
});

test("each of the engine's messages has its Chinese with the same values, and none is left over", () => {
  const valuesIn = (text: string) => [...new Set(text.match(/\{\d+\}/g))].sort();
  const english = [...messageTemplates(['{core,electron,renderer}/**/*.{ts,tsx}']).keys()];
  const chinese = globSync('resources/locales/zh-CN/messages/*.json').flatMap((path) =>
    Object.entries(readJson(path)),
  );
  expect(Object.fromEntries(chinese.map(([template, text]) => [template, valuesIn(text)]))).toEqual(
    Object.fromEntries(english.map((template) => [template, valuesIn(template)])),
  );
});
