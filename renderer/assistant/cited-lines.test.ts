import { expect, test } from 'vitest';
import type { CitationState } from '../../core/schemas/citation';
import { numberLines } from '../diff/lines/layout';
import { citedLines } from './cited-lines';

const lines = numberLines([
  { kind: 'context', oldStart: 1, newStart: 1, lines: ['a\n'] },
  { kind: 'removed', oldStart: 2, newStart: 2, lines: ['old\n'] },
  { kind: 'added', oldStart: 3, newStart: 2, lines: ['new\n', 'more\n'] },
  { kind: 'context', oldStart: 3, newStart: 4, lines: ['z\n'] },
]);

function pinned(text: string, line: number, state: CitationState = 'current') {
  const check = {
    state,
    path: 'a',
    startLine: line,
    endLine: line,
    file: { text, sha256: '', encoding: 'utf-8' },
  } as const;
  return citedLines(lines, check, true).map((cited) => cited.text);
}

test('a finding stands on the side of the diff that was cited, whatever the line ends', () => {
  expect(pinned('a\r\nnew\r\nmore\r\nz\r\n', 2)).toEqual(['new']);
  expect(pinned('a\nold\nz\n', 2)).toEqual(['old']);
  expect(pinned('a\nnew\nmore\nz\n', 3, 'moved')).toEqual(['more']);
});

test('it stands nowhere in another version of the file, once its lines have changed, or beyond the end', () => {
  expect(pinned('b\nnew\nmore\nz\n', 2)).toEqual([]);
  expect(pinned('a\nnew\nmore\nz\n', 2, 'changed')).toEqual([]);
  expect(pinned('a\nnew\nmore\nz\n', 9)).toEqual([]);
});
