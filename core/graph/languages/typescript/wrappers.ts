import { type Expr, type SymbolId, unknown } from '../../facts';
import { field, type SyntaxNode, type Walk } from './syntax';

const knownWrapper =
  /^(?:memo|forwardRef|observer|debounce|throttle|memoize\w*|once|cache|promisify|bind|styled|connect|useCallback|with[A-Z]\w*)$/;

const lazyImport = /=>\s*import\((?:\s*\/\*.*?\*\/)?\s*['"]([^'"]+)['"]\s*\)\s*[,)]/;

/** Returns the expression for a name or a chain of members, without recording a use of it. */
export function named(walk: Walk, node: SyntaxNode | undefined): Expr {
  if (node?.type === 'member_expression')
    return walk.facts.member(named(walk, field(node, 'object')), walk.text(field(node, 'property')));
  if (node?.type === 'this') return walk.value(node);
  return node?.type === 'identifier' ? walk.facts.name(walk.text(node)) : unknown;
}

/** Returns the name of the function that a call starts from: `connect` for `Redux.connect(a)(b)`. */
function wrapperName(walk: Walk, call: SyntaxNode): string {
  const callee = field(call, 'function');
  return callee?.type === 'call_expression'
    ? wrapperName(walk, callee)
    : walk.text(field(callee, 'property') ?? callee);
}

/** Finds the `Card` in `Card`, `memo(Card)`, `connect(a)(Card)` or `Card.bind(this)`. */
export function wrappedIn(
  walk: Walk,
  node: SyntaxNode | undefined,
): { target: Expr; isKnown: boolean } | undefined {
  if (node?.type === 'identifier' || node?.type === 'member_expression')
    return { target: named(walk, node), isKnown: true };
  if (/^(?:as|satisfies|parenthesized|non_null|instantiation)_expression$/.test(node?.type ?? ''))
    return wrappedIn(walk, node?.children[0]);
  if (node?.type !== 'call_expression') return undefined;
  const name = wrapperName(walk, node);
  const loaded =
    /^(?:lazy|dynamic|loadable|defineAsyncComponent)$/.test(name) && lazyImport.exec(walk.text(node))?.[1];
  if (loaded)
    return { target: walk.facts.member(walk.facts.expr('module', loaded), 'default'), isKnown: true };
  const holder = field(field(node, 'function'), 'object');
  const isBound = name === 'bind' && walk.text(holder) !== '_';
  const inner = wrappedIn(walk, isBound ? holder : field(node, 'arguments')?.children[0]);
  return (
    inner && {
      ...inner,
      isKnown:
        inner.isKnown && (knownWrapper.test(name) || walk.text(field(node, 'function')) === 'Object.assign'),
    }
  );
}

/** Records that calling a variable or a field calls the function that its initializer names or wraps. */
export function recordWrapped(walk: Walk, variable: SymbolId, value: SyntaxNode | undefined): void {
  const wrapped = wrappedIn(walk, value);
  if (!wrapped) return;
  const { facts } = walk;
  const { name, kind } = facts.symbolAt(variable);
  // What is assigned again holds its first function only by default.
  const assignments = facts.source.split(kind === 'field' ? `.${name} = ` : ` ${name} = `).length - 1;
  facts.wraps(variable, wrapped.target, wrapped.isKnown && assignments <= Number(kind !== 'field'));
}
