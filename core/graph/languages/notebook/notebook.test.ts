import { expect, test } from 'vitest';
import { callersOf, graphOf, symbolOf } from '../../../../testing/graph';

const code = (text: string, outputs: object[] = []) => ({
  cell_type: 'code',
  outputs,
  source: text.split(/(?<=\n)/),
});
const cells = [
  { cell_type: 'markdown', source: ['total(0)'] },
  code('%matplotlib inline\n!pip install total(1)\nfrom shop import total\ntotal?', [{ text: ['total(2)'] }]),
  code('%%bash\ntotal(3)'),
  code(
    `def report(name="a",\n           end='\\''):\n    """Says "it"."""\n    files = !ls\n    return f"{name}\\n" + \\\n        total(4)`,
  ),
  code('%time report()', [{ data: { 'image/png': 'A'.repeat(50_000) } }]),
];
const shop = 'def total(n): pass';

test('a notebook’s code cells are read at the lines of the file', async () => {
  const text = JSON.stringify({ cells, metadata: {} }, null, 1);
  const lineOf = (part: string) => text.split('\n').findIndex((line) => line.includes(part)) + 1;
  const graph = await graphOf({ 'a.ipynb': text, 'shop.py': shop });
  expect(graph.file('a.ipynb')).toMatchObject({ hasErrors: false, skipped: undefined });
  expect(callersOf(graph, 'total')).toEqual([`a.ipynb:${lineOf('total(4)')}`]);
  expect(callersOf(graph, 'report')).toEqual([`a.ipynb:${lineOf('%time')}`]);
  expect(symbolOf(graph, 'report')).toMatchObject({
    startLine: lineOf('def report'),
    endLine: lineOf('total(4)'),
  });
  expect(symbolOf(graph, 'report').signature).toContain('def report(name="a", end=');
});

test('a notebook on one line is read, and one that is broken or not in Python is named as unread', async () => {
  const joined = cells.map((cell) => ({ ...cell, source: cell.source.join('') }));
  const graph = await graphOf({
    'lists.ipynb': JSON.stringify({ cells }),
    'strings.ipynb': JSON.stringify({ cells: joined }),
    'cut.ipynb': JSON.stringify({ cells }).slice(0, 300),
    'r.ipynb': JSON.stringify({ cells, metadata: { kernelspec: { language: 'R' } } }),
    'shop.py': shop,
  });
  expect(callersOf(graph, 'total')).toEqual(['lists.ipynb:1', 'strings.ipynb:1']);
  expect(graph.file('strings.ipynb')?.hasErrors).toBe(false);
  expect(['cut.ipynb', 'r.ipynb'].map((path) => graph.file(path)?.skipped)).toEqual([
    'unparsable',
    'unparsable',
  ]);
});

test('a notebook has the names of one that it runs', async () => {
  const graph = await graphOf({
    'day/a.ipynb': JSON.stringify({ cells: [code('%run ../tools.ipynb\nparse()')] }),
    'tools.ipynb': JSON.stringify({ cells: [code('def parse(): pass')] }),
  });
  expect(callersOf(graph, 'parse')).toEqual(['day/a.ipynb:1']);
});
