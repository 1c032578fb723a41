import type { Node } from 'web-tree-sitter';
import { type Expr, unknown } from '../../facts';
import { childOfType, field, type NodeRules } from '../walker';
import { fieldKey, type RustWalker } from './walker';

const implementedType = /\b[A-Z]\w*(?=(?:<[^{\n]*>)?\s*\{)(?<=\bimpl\b[^{\n]*)/g;

export function callMacro({ facts }: RustWalker, name: Node): void {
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
  /** The local whose initializer is being read. */
  let pending: string | undefined;
  for (const [index, token] of tokens.entries()) {
    const [before, next] = [textAt(index - 1), textAt(index + 1)];
    // The `!` in `if !done` is no macro's.
    const after = next === '!' && tokens[index + 1]?.startIndex !== token.endIndex ? '' : next;
    if (token.type === 'token_tree') {
      walk.scoped(() => walkTokens(walk, token));
      value = facts.expr(textAt(index) === '(' ? 'call' : 'element', value);
      continue;
    }
    const { text } = token;
    // In `let name = …` and `|name: Type|`, the name is a local.
    const isLocal =
      token.type === 'identifier' &&
      /^[a-z_]/.test(text) &&
      (/^(?:let|mut|for)$/.test(before ?? '') || (/^[|,]$/.test(before ?? '') && after === ':'));
    if (isLocal) {
      const type =
        after === ':'
          ? tokens.slice(index + 2, index + 5).find((next) => next.type === 'identifier')
          : undefined;
      facts.scope = facts.newScope();
      if (after === '=') pending = text;
      else facts.bind(text, type ? facts.expr('instance', facts.type(type.text)) : unknown);
      continue;
    }
    if (text === ';' && pending) {
      facts.scope = facts.newScope();
      facts.bind(pending, value);
      pending = undefined;
    }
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
      facts.use(after === '(' ? 'call' : 'reference', value, token, null).inMacro = true;
  }
}

/** Records that a macro may add members to these types. */
function openTypes({ facts }: RustWalker, names: readonly string[] | null): void {
  for (const name of new Set(names))
    facts.newScope({ extension: { type: facts.type(name), bases: [unknown] } });
}

/** A macro that stands among items may declare items there, and members of the types that it is given. */
function mayDeclare(walk: RustWalker, tree: Node): void {
  const { owner, extension } = walk.facts.scopeAt(walk.facts.scope);
  if (extension) walk.facts.newScope({ extension: { type: extension.type, bases: [unknown] } });
  else if (owner !== undefined) walk.facts.symbolAt(owner).bases?.push(unknown);
  else walk.openScope();
  openTypes(
    walk,
    tree.children.flatMap(({ type, text }) => (type === 'identifier' && /^[A-Z]/.test(text) ? text : [])),
  );
  openTypes(walk, tree.text.match(implementedType));
}

/** Records the names in a node that code may call once a macro has been expanded. */
function mayCall({ facts }: RustWalker, node: Node, pattern: RegExp): void {
  for (const { 0: name, index } of node.text.matchAll(pattern)) {
    const startIndex = node.startIndex + index;
    facts.use('call', facts.member(unknown, name), { startIndex, endIndex: startIndex + name.length }, null);
  }
}

export const macroRules: NodeRules<RustWalker> = {
  macro_definition(walk, whole) {
    const name = field(whole, 'name');
    openTypes(walk, whole.text.match(implementedType));
    const id = walk.declare(
      { name: `${name?.text}!`, kind: 'function' },
      { whole, name, body: childOfType(whole, 'macro_rule') },
      walk.facts.current === undefined ? walk.prelude : walk.facts.scope,
    );
    walk.scoped(() => mayCall(walk, whole, /(?<![\w$]|fn )[a-z_]\w*(?=\()/g), id);
  },
  // serde names functions in strings, as in `#[serde(default = "zero")]`.
  attribute_item: (walk, node) =>
    mayCall(walk, node, /(?<=\b(?:default|\w+_with|\w+_if|getter) *= *"[\w:]*?)\w+(?=")/g),
  macro_invocation(walk, node) {
    const [name, tree] = [field(node, 'macro'), childOfType(node, 'token_tree')];
    if (name?.type === 'identifier' || name?.text.startsWith('crate::'))
      callMacro(walk, field(name, 'name') ?? name);
    // In a block, a macro that starts with a name in capitals is taken to declare it.
    const declared = /^[({]\s*(?:static (?:ref )?)?([A-Z][A-Z\d_]+)\s*[,:]/.exec(tree?.text ?? '')?.[1];
    if (declared) walk.facts.probe(declared);
    if (tree) walk.scoped(() => walkTokens(walk, tree));
    if (
      tree &&
      /^(?:source_file|declaration_list)$/.test(
        (node.parent?.type === 'expression_statement' ? node.parent : node).parent?.type ?? '',
      )
    )
      mayDeclare(walk, tree);
    return name?.text === 'format' ? walk.external : unknown;
  },
};
