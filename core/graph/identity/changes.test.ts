import { describe, expect, test } from 'vitest';
import { graphOf } from '../../../testing/graph';
import { linesOf } from '../../reader/decode';
import { fullName } from '../../schemas/graph';
import { SourceText } from '../syntax/source-text';
import { findChanges } from './changes';
import { matchSymbols } from './match';
import { Version } from './version';

async function changesBetween(...sides) {
  const [before, after] = await Promise.all(sides.map(graphOf));
  const [old, now] = [before, after].map(
    (graph, index) =>
      new Version(
        Object.entries(sides[index]).map(([path, text]) => ({
          source: new SourceText(path, linesOf(text)),
          symbols: graph.symbolsIn(path),
        })),
      ),
  );
  return findChanges(await matchSymbols(old, now, new Map()), (side, symbol) =>
    ({ before, after })[side].usesOf(symbol),
  );
}

async function outline(...sides) {
  const { changes } = await changesBetween(...sides);
  return changes.map(({ change, symbol, old, isEdited, editedLines }) => {
    const isDisplaced = change === 'renamed' || change === 'moved';
    const edits = isDisplaced && isEdited ? ` edited ${editedLines.map((range) => range.join('-'))}` : '';
    return `${change} ${isDisplaced ? `${fullName(old)} to ` : ''}${fullName(symbol)}${edits}`.trim();
  });
}

const retry = (name, attempts = 3) =>
  `def ${name}(session, request):\n    for attempt in range(${attempts}):\n        response = session.send(request, timeout=30)\n        if response.status < 500:\n            return response\n    raise GaveUp(request.url)\n`;
const other =
  'def parse_header(line):\n    name, value = line.split(":", 1)\n    return name.lower(), value.strip()\n';

test('a moved function is edited only if its code changed, and the line is named', async () => {
  const before = { 'a.py': retry('send') + other, 'b.py': '' };
  expect(await outline(before, { 'a.py': other, 'b.py': retry('send') })).toEqual(['moved send to send']);
  expect(await outline(before, { 'a.py': other, 'b.py': retry('send', 4) })).toEqual([
    'moved send to send edited 2-2',
  ]);
});

test('a function that is renamed, moved and edited at once is still itself', async () => {
  expect(
    await outline({ 'a.py': retry('send') + other }, { 'a.py': other, 'b.py': retry('deliver', 5) }),
  ).toEqual(['renamed send to deliver edited 2-2']);
});

test('an unrelated function in the place of another is not a rename', async () => {
  expect(await outline({ 'a.py': retry('send') }, { 'a.py': other })).toEqual([
    'added parse_header',
    'removed send',
  ]);
});

test('a renamed class is one finding, with its exceptions, though an alias stays', async () => {
  const client = (name, limit = 1) =>
    `class ${name}:\n    def open(self):\n        return self.connect(${limit})\n    def close(self):\n        self.socket.shutdown()\n    def copy(self):\n        return ${name}()\n`;
  const user = (name) => `from a import ${name}\ndef make():\n    return ${name}()\n`;
  const before = { 'a.py': client('Client'), 'b.py': user('Client') };
  const { changes } = await changesBetween(before, { 'a.py': client('Session'), 'b.py': user('Session') });
  expect(changes).toMatchObject([{ change: 'renamed', isEdited: false, followers: 2 }]);
  for (const alias of ['Client = Session\n', 'class Client(Session):\n    pass\n']) {
    expect(
      (await outline(before, { 'a.py': client('Session', 2) + alias, 'b.py': user('Session') })).sort(),
    ).toEqual(['added Client', 'body Session.open', 'renamed Client to Session edited']);
  }
});

test('a name that passes from one function to another is followed', async () => {
  const after = retry('send_once') + other.replace('parse_header', 'send');
  expect((await outline({ 'a.py': retry('send') + other }, { 'a.py': after })).sort()).toEqual([
    'renamed parse_header to send',
    'renamed send to send_once',
  ]);
});

test('a function whose body was extracted keeps its identity', async () => {
  const after = `def send(session, request):\n    return send_again(session, request)\n${retry('send_again')}`;
  expect(await outline({ 'a.py': retry('send') }, { 'a.py': after })).toEqual([
    'body send',
    'added send_again',
  ]);
});

test('a field is renamed if its uses say so', async () => {
  const cart = (name) => ({
    'A.java': `class A {\n  int ${name};\n  String label;\n  int twice() { return ${name} * 2; }\n}\n`,
  });
  expect(await outline(cart('count'), cart('size'))).toEqual(['renamed A.count to A.size']);
});

test('a local that takes the new name of a function is a real edit', async () => {
  const source = (name) => ({
    'a.ts': `export function ${name}(items) { return items.filter(Boolean).length; }\nexport function pick(count, size) { return ${name}; }\n`,
  });
  expect((await outline(source('count'), source('size'))).sort()).toEqual([
    'body pick',
    'renamed count to size',
  ]);
});

describe('formatting is proved on tokens and structure', () => {
  const same = [
    [
      'a.ts',
      "const f = x => g('a', (x + 1), [1, 2])",
      'const f = (x) =>\n  g("a", x + 1, [\n    1,\n    2,\n  ]);',
    ],
    [
      'a.tsx',
      'function f() { return <p>one two</p> }',
      'function f() {\n  return (\n    <p>\n      one\n      two\n    </p>\n  );\n}',
    ],
    [
      'a.py',
      "def f(a,b):\n  '''Doc.\n\n  More.\n  '''\n  return a,'b'",
      'def f(a, b):\n    """Doc.\n\n    More.\n    """\n    return (a, "b")',
    ],
    ['a.py', 'def f():\n    #Why\n    return 1 + \\\n        2', 'def f():\r\n    # Why\r\n    return 1 + 2'],
    [
      'a.go',
      'package a\nfunc f(a int) { g(a, 1); h() }',
      'package a\nfunc f(a int) {\n\tg(\n\t\ta,\n\t\t1,\n\t)\n\th()\n}',
    ],
    [
      'a.rs',
      'fn f() { g(|x| x + 1, [1, 2]); }',
      'fn f() {\n    g(\n        |x| { x + 1 },\n        [1, 2,],\n    );\n}',
    ],
    ['A.java', 'class A { int f(){return 1;} }', 'class A {\n  int f() {\n    return 1;\n  }\n}'],
  ];
  test.each(same)('%s: %s', async (path, before, after) => {
    expect(await outline({ [path]: before }, { [path]: after })).toEqual([
      expect.stringMatching(/^formatting (?:A\.)?f$/),
    ]);
  });

  const inTypeScript = (...bodies) => ['a.ts', ...bodies.map((body) => `function f() {\n${body}\n}`)];
  const inPython = (...bodies) => ['a.py', ...bodies.map((body) => `def f():\n    ${body}\n`)];
  test.each([
    inTypeScript("g('a b')", "g('a  b')"),
    inTypeScript('g(`a\n b`)', 'g(`a\n  b`)'),
    // biome-ignore lint/suspicious/noTemplateCurlyInString: it is the source of a template
    inTypeScript('g(`${a} ${b}`)', 'g(`${a}${b}`)'),
    inTypeScript('g(/a b/)', 'g(/a  b/)'),
    inTypeScript('g(10)', 'g(1.0)'),
    inTypeScript('return a', 'return\na'),
    inTypeScript('g((a + b) * c)', 'g(a + b * c)'),
    inTypeScript('g((a?.b).c)', 'g(a?.b.c)'),
    inTypeScript('g([a,])', 'g([a,,])'),
    inTypeScript('a;\n(b)()', 'a\n(b)()'),
    inTypeScript('for (;a;) {}', 'for (a;;) {}'),
    inPython('if a:\n        b()\n    c()', 'if a:\n        b()\n        c()'),
    inPython('return (1,)', 'return (1)'),
    inPython('return a[1,]', 'return a[1]'),
    inPython("return 'a'", "return b'a'"),
    inPython("return '\\n'", "return r'\\n'"),
    inPython("return f'{a} b'", "return f'{a}  b'"),
    inPython('return 1', 'return 1.0'),
    inPython('x = 1\n    return """a\n    b"""', 'x = 1\n    return """a\n  b"""'),
    ['a.kt', 'fun f() {\n  val x = a - 1\n}', 'fun f() {\n  val x = a\n    - 1\n}'],
    ['a.rs', 'fn f() { g() }', 'fn f() { g(); }'],
    ['a.rs', 'fn f() { m!((a,)); }', 'fn f() { m!((a)); }'],
    ['a.rb', "def f\n  'a#{b}'\nend", 'def f\n  "a#{b}"\nend'],
    ['a.c', "int f() { return g('a'); }", 'int f() { return g("a"); }'],
  ])('%s: %s is not %s', async (path, before, after) => {
    expect(await outline({ [path]: before }, { [path]: after })).toEqual(['body f']);
  });

  test('nor is a new order of fields, a comment, or a statement outside any symbol', async () => {
    const struct = (fields) => ({ 'a.go': `package a\ntype A struct {\n${fields}\n}\n` });
    expect(await outline(struct('x int\ny int'), struct('y int\nx int'))).toEqual(['body A']);
    for (const after of [
      'function f() {\n  // @ts-ignore\n  g()\n}\nf(1)',
      'function f() {\n  g()\n}\nf(2)',
    ]) {
      const found = await changesBetween({ 'a.ts': 'function f() {\n  g()\n}\nf(1)' }, { 'a.ts': after });
      expect([found.changes, [...found.undescribed]]).toEqual([[], ['a.ts']]);
    }
  });
});
