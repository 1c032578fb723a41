import type { Node } from 'web-tree-sitter';
import { type Expr, fileScope, unknown } from '../../facts';
import type { PythonWalker } from './walker';

/** A pseudo-specifier for every `conftest.py` above a file. It cannot clash with a real import. */
export const conftests = '<conftest>';

/**
 * Returns the value that pytest passes for a parameter of a test or fixture, which is the result of the
 * fixture with that name.
 */
export function fixtureValue({ facts }: PythonWalker, name: string, definition: Node): Expr {
  const decorators = definition.children.filter(({ type }) => type === 'decorator');
  if (decorators.some(({ text }) => text.includes('parametrize') && text.includes(name))) return unknown;
  const overridesItself = definition.text.includes(`def ${name}(`);
  const own = facts.source.matchAll(/fixture.*\s*\n([ \t]*)(?:async )?def (\w+)/g);
  const indent = own.find((match) => match[2] === name)?.[1];
  if (indent === undefined || overridesItself)
    return facts.expr('call', facts.member(facts.expr('module', conftests), name));
  return indent === '' ? facts.expr('call', facts.expr('name', name, fileScope)) : unknown;
}
