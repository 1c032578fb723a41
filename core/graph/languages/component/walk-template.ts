import type { FactBuilder } from '../../fact-builder';
import { type Expr, fileScope, unknown } from '../../facts';
import type { SyntaxNode, Walk } from '../typescript/syntax';
import { componentSpecifier } from './modules';
import { camelCase, pascalCase, type Span, type Step } from './template';

/** Returns the largest nodes that lie within a span. */
function nodesIn(nodes: readonly SyntaxNode[], span: Span): SyntaxNode[] {
  return nodes.flatMap((node) => {
    if (node.endIndex <= span.startIndex || node.startIndex >= span.endIndex) return [];
    return node.startIndex >= span.startIndex && node.endIndex <= span.endIndex
      ? node
      : nodesIn(node.children, span);
  });
}

/** Binds the names of a pattern. Only a first name and the keys of a flat object get a known value. */
function bindNames(facts: FactBuilder, pattern: string, value: Expr): void {
  const text = pattern.replace(/=[^,}\])]*/g, '').replace(/^[\s(]+/, '');
  const fields = /^\{[^{}[\]]*\}/.exec(text)?.[0] ?? '';
  for (const { 1: key, 2: name = '', index } of text.matchAll(/(?:([\w$]+)\s*:\s*)?([A-Za-z_$][\w$]*)/g)) {
    const isInObject = text.lastIndexOf('{', index) > text.lastIndexOf('}', index);
    // Outside an object, a colon is followed by a type.
    if (key && !isInObject) facts.bind(key, facts.expr('instance', facts.type(name)));
    else if (index < fields.length) facts.bind(name, facts.member(value, key ?? name));
    else facts.bind(name, index === 0 ? value : unknown);
  }
}

/** Walks a template's steps. `nodes` hold its expressions, and `isDeclared` knows the names of its script. */
export function walkTemplate(
  walk: Walk,
  steps: readonly Step[],
  nodes: readonly SyntaxNode[],
  isDeclared: (name: string) => boolean,
) {
  const { facts } = walk;
  const outer: number[] = [];
  const locals = new Set<string>();
  let last = unknown;

  function walkTag(at: Span): void {
    const [first = '', ...members] = facts.source.slice(at.startIndex, at.endIndex).split('.');
    const name = [first, pascalCase(first), camelCase(first)].find(
      (one) => isDeclared(one) || locals.has(one),
    );
    let target = name
      ? facts.name(name)
      : facts.member(facts.expr('module', componentSpecifier(pascalCase(first))), 'default');
    for (const member of members) target = facts.member(target, member);
    facts.use('call', target, { ...at, startIndex: at.endIndex - (members.at(-1) ?? first).length });
  }

  for (const step of steps) {
    if (step.kind === 'open') outer.push(facts.scope);
    else if (step.kind === 'close') facts.scope = outer.pop() ?? facts.scope;
    else if (step.kind === 'tag') walkTag(step.at);
    else if (step.kind === 'name') {
      if (!step.isOptional || isDeclared(step.name)) facts.use(step.use, facts.name(step.name), step.at);
    } else if (step.kind === 'bind') {
      facts.scope = facts.newScope();
      bindNames(
        facts,
        step.pattern,
        step.to === 'unknown' ? unknown : step.to === 'value' ? last : facts.expr(step.to, last),
      );
      for (const { name } of facts.scopeAt(facts.scope).bindings) locals.add(name);
    } else if (step.kind === 'expression') {
      const found = nodesIn(nodes, step.at);
      last = found.map((node) => walk.value(node)).at(-1) ?? unknown;
      const use = facts.facts.uses.at(-1);
      const isName = found[0]?.type === 'identifier' || found[0]?.type === 'member_expression';
      if (step.isHandler && isName && use?.target === last) use.kind = 'call';
    }
  }
  facts.scope = fileScope;
}
