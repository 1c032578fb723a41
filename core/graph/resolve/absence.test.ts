import { expect, test } from 'vitest';
import { graphOf } from '../../../testing/graph';

/** The names that are said not to exist. */
async function absentIn(files: Record<string, string>): Promise<string[]> {
  const graph = await graphOf(files);
  return graph
    .paths()
    .flatMap((path) => graph.unresolvedIn(path))
    .flatMap(({ name, reason, builtIn }) => (reason === 'unknown' || builtIn ? [] : `${reason} ${name}`));
}

test.each([
  {
    'a.py': `from outside import register
class Plain: pass
class Sub(Plain):
  def narrowed(self): pass
class Lazy:
  def __getattr__(self, name): pass
@register
class Decorated: pass
def f(plain: Plain):
  plain.added = len(plain.__dict__)
  plain.added, plain.narrowed(), Lazy().any, Decorated().any, plain.gone(), nowhere()`,
    'b.py': 'from outside import *\nanything()',
  },
  {
    'a.ts': `class Plain {} interface Open { [key: string]: number }
      export function f(plain: Plain, open: Open, element: HTMLElement) {
        if (typeof injected !== 'undefined' && 'maybe' in plain) plain.maybe(open.any, Plain.name, fromScript);
        plain.toString(); plain.gone(); nowhere()
      }`,
    'script.js': 'var fromScript = 1',
  },
  {
    'A.java': `class Plain implements java.io.Serializable {} enum Kind { ONE }
      class Open extends org.lib.Base { void f() { inherited(); this.any(); } }
      class Main { void f(Plain plain) { System.exit(plain.hashCode()); Kind.values()[0].name(); plain.gone(); nowhere(); } }`,
    'B.java': 'import org.lib.*; class B { Anything any; }',
  },
  {
    'src/lib.rs': `#[derive(Debug, Clone)] struct Plain;
      mod open { #[derive(Parser)] pub struct Derived; pub struct ByMacro; implement!(ByMacro); }
      fn f(plain: Plain, a: open::Derived, b: open::ByMacro) {
        a.any(); b.any(); open::any(); drop(plain.clone().to_string()); plain.gone(); nowhere();
      }`,
  },
  {
    'a.go': `package a
      import "sync"
      type Plain struct{}; type Open struct{ sync.Mutex }
      func f(plain Plain, open Open) { open.Lock(); _ = len(""); plain.gone(); nowhere() }`,
  },
])('a name is missing or undeclared only if nothing unseen can supply it: %#', async (files) => {
  expect(await absentIn(files)).toEqual(['missing gone', 'undeclared nowhere']);
});

test('a keyword of a generated constructor is missing once its field is gone', async () => {
  const source = `@dataclass
class User:
  name: str
class Written:
  def __init__(self, **options): pass
User(name='a', age=1); Written(age=1)`;
  expect(await absentIn({ 'a.py': `from dataclasses import dataclass\n${source}` })).toEqual(['missing age']);
});
