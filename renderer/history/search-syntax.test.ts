import { expect, test } from 'vitest';
import { parseSearch } from './search-syntax';

const day = (year: number, month: number, date: number) => new Date(year, month - 1, date).getTime();

test.each([
  ['', {}],
  ['author: ', {}],
  ['fix: "two words" a.*b', { words: ['fix:', 'two words', 'a.*b'] }],
  ['Author:"Ada L" path：src/a id:4f2c', { author: 'Ada L', pathContains: 'src/a', id: '4f2c' }],
  ['code:"say(\\"hi\\")" message:"still typ', { code: 'say("hi")', message: 'still typ' }],
  ['code:say("hi") coauthor:x', { code: 'say("hi")', words: ['coauthor:x'] }],
  ['after:2024-02 before:2025', { after: day(2024, 2, 1), before: day(2025, 1, 1) }],
  ['date:2024', { after: day(2024, 1, 1), before: day(2025, 1, 1) }],
  ['date:2024-12', { after: day(2024, 12, 1), before: day(2025, 1, 1) }],
  ['date:2024/2/29', { after: day(2024, 2, 29), before: day(2024, 3, 1) }],
  ['after:2w', { after: day(2024, 2, 25) }],
])('%j', (text, filter) => {
  expect(parseSearch(text, new Date(2024, 2, 10, 15))).toEqual({ filter });
});

test.each(['2023-02-29', '2024-13', '20', 'soon'])('%s is not a date', (badDate) => {
  expect(parseSearch(`fix after:${badDate}`)).toEqual({ badDate });
});
