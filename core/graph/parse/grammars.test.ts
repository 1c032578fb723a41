import { expect, test } from 'vitest';
import { languages } from '../languages/table';
import { grammarFolders } from './grammars';

test('the grammars that are shipped are those that the languages use', () => {
  const used = languages.flatMap(({ grammars }) => Object.values(grammars));
  expect(new Set(grammarFolders.keys())).toEqual(new Set(used));
});
