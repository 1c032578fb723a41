import type { Node } from 'web-tree-sitter';
import { type Expr, unknown } from '../../facts';
import { childOfType, field, type NodeRules } from '../walker';
import { fieldKey, type RustWalker } from './walker';

function callMacro({ facts }: RustWalker, name: Node): void {
  facts.use(
    'call',
    facts.name(`${name.text}!`),
    { startIndex: name.startIndex, endIndex: name.endIndex + 1 },
    null,
  );
}

/** Finds chains such as `a::b(…).c.d(…)` in a macro's arguments, which the grammar leaves as tokens. */
function walkTokens(walk: RustWalker, tree: Node): void {
  const { facts } = walk;
  const tokens = tree.children;
  const textAt = (index: number) =>
    tokens[index]?.type === 'token_tree' ? tokens[index].firstChild?.type : tokens[index]?.text;
  let value: Expr = unknown;
  for (const [index, token] of tokens.entries()) {
    const [before, after] = [textAt(index - 1), textAt(index + 1)];
    if (token.type === 'token_tree') {
      walkTokens(walk, token);
      value = facts.expr(textAt(index) === '(' ? 'call' : 'element', value);
      continue;
    }
    const { text } = token;
    if (text === '?') value = walk.method(value, 'unwrap');
    else if (text === '.' || text === '::') continue;
    else if (!/^[A-Za-z_]\w*$/.test(text) || before === 'fn' || after === ':' || after === '=')
      value = unknown;
    else if (after === '!') callMacro(walk, token);
    else if (before === '.' || before === '::')
      value = facts.member(value, before === '.' && after !== '(' ? fieldKey(text) : text);
    else if (after === '::') value = walk.qualifier([text]);
    else value = text === 'self' ? walk.self : facts.name(text);
    if (token.type === 'identifier' && after !== '!' && after !== '::')
      walk.recordUse(after === '(' ? 'call' : 'reference', value, token, null);
  }
}

export const macroRules: NodeRules<RustWalker> = {
  macro_definition(walk, whole) {
    const name = field(whole, 'name');
    walk.declare(
      { name: `${name?.text}!`, kind: 'function' },
      { whole, name, body: childOfType(whole, 'macro_rule') },
      walk.facts.current === undefined ? walk.prelude : walk.facts.scope,
    );
  },
  macro_invocation(walk, node) {
    const [name, tree] = [field(node, 'macro'), childOfType(node, 'token_tree')];
    if (name?.type === 'identifier' || name?.text.startsWith('crate::'))
      callMacro(walk, field(name, 'name') ?? name);
    if (tree) walkTokens(walk, tree);
    return name?.text === 'format' ? walk.external : unknown;
  },
};
