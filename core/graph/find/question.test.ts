import { expect, test } from 'vitest';
import { readQuestion } from './question';
import { stem } from './terms';

test.each([
  'parse parser parsed parsing parses',
  'retry retries retried retrying',
  'validate validation validator validating',
  'serialize serialisation serializer',
  'map mapped mapping maps',
  'render rendered rendering renderer',
  'monitor monitoring',
  'class classes',
  'status statuses',
  'register registration registered',
])('%s share a stem', (words) => {
  expect(new Set(words.split(' ').map(stem)).size).toBe(1);
});

test.each([
  ['How do I run the tests?', true],
  ['how to build from source', true],
  ['How do I run it locally?', true],
  ['How can I contribute?', true],
  ['怎么运行测试？', true],
  ['How do I build a URL?', false],
  ['How does the test client follow redirects?', false],
  ['How do I set a cookie?', false],
  ['怎么构建查询？', false],
])('%s is a chore: %s', (question, isChore) => {
  expect(readQuestion(question).isChore).toBe(isChore);
});

test.each(['What does this code do?', 'Why?', '这是什么？', '这段代码是做什么的', '?!'])(
  '%s names nothing',
  (question) => {
    expect(readQuestion(question).concepts).toEqual([]);
  },
);
