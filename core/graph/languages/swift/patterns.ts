import type { Node } from 'web-tree-sitter';
import { type Expr, unknown } from '../../facts';
import type { InferringWalker } from '../inferring-walker';
import { children, field, type NodeRules } from '../walker';
import { isType, nameOf } from './types';

const isSign = (sign: string) => (node: Node) => node.type === sign;

/**
 * Binds the names of a pattern, given as the parts that the grammar lists, that is matched against `subject`.
 * With `binds`, a bare name is declared; otherwise it is compared with.
 */
export function bindPattern(
  walk: InferringWalker,
  parts: readonly Node[],
  subject: Expr,
  binds: boolean,
): void {
  const { facts } = walk;
  const declares = binds || parts.some(({ type }) => type === 'value_binding_pattern');
  const type = parts.findLast((part) => isType(part) || part.type === 'type_annotation');
  const dot = parts.findLastIndex(isSign('.'));
  const value = type ? walk.value(type) : subject;
  const caseName = dot >= 0 ? parts[dot + 1] : undefined;
  const enumCase = caseName && walk.recordUse('reference', facts.member(value, nameOf(caseName)), caseName);
  const isTuple = parts.some(isSign('('));
  for (const [position, inner] of parts.filter(({ type }) => type === 'pattern').entries()) {
    const item = enumCase ? facts.expr('parameter', enumCase, position) : facts.expr('item', value, position);
    bindPattern(walk, inner.children, isTuple ? item : value, declares);
  }
  if (caseName || isTuple) return;
  for (const part of parts) {
    if (part.type === 'simple_identifier' && declares) walk.bindLocal(nameOf(part), value);
    else if (part.isNamed && part !== type && !part.type.endsWith('pattern')) walk.expecting(value, part);
  }
}

/** Splits a list at the commas that are outside parentheses. */
export function splitAtCommas(parts: readonly Node[]): Node[][] {
  const groups: Node[][] = [[]];
  let depth = 0;
  for (const part of parts) {
    depth += Number(part.type === '(') - Number(part.type === ')');
    if (part.type === ',' && depth === 0) groups.push([]);
    else if (!part.isExtra) groups.at(-1)?.push(part);
  }
  return groups;
}

/** Walks the conditions of an `if`, `guard` or `while`, binds what they unwrap, and returns the parts that follow. */
function walkConditions(walk: InferringWalker, node: Node): Node[] {
  const parts = node.children;
  const end = parts.findIndex(({ type }) => type === '{' || type === 'else');
  for (const condition of splitAtCommas(parts.slice(1, end))) {
    const equals = condition.findIndex(isSign('='));
    // `if let name` unwraps the value that already has that name.
    if (equals < 0) for (const part of condition) walk.value(part);
    else {
      const source = condition.slice(equals).find(({ isNamed }) => isNamed);
      bindPattern(walk, condition.slice(0, equals), walk.expecting(unknown, source), false);
    }
  }
  return parts.slice(end).filter(({ isNamed }) => isNamed);
}

function walkBranches(walk: InferringWalker, node: Node): void {
  const otherwise = walk.branch(() => {
    const rest = walkConditions(walk, node);
    const start = rest.findIndex(({ type }) => type === 'else');
    for (const part of start < 0 ? rest : rest.slice(0, start)) walk.value(part);
    return start < 0 ? [] : rest.slice(start);
  });
  for (const part of otherwise) walk.value(part);
}

function walkWithPattern(walk: InferringWalker, parts: readonly Node[], subject: Expr, binds: boolean): void {
  walk.branch(() => {
    for (const part of parts) {
      const pattern = part.type === 'switch_pattern' ? part.firstNamedChild : part;
      if (pattern?.type === 'pattern') bindPattern(walk, pattern.children, subject, binds);
      else walk.value(part);
    }
  });
}

export const patternRules: NodeRules<InferringWalker> = {
  if_statement: walkBranches,
  while_statement: walkBranches,
  guard_statement(walk, node) {
    for (const part of walkConditions(walk, node)) walk.value(part);
  },
  for_statement(walk, node) {
    const source = field(node, 'collection');
    const element = walk.facts.expr('element', walk.expecting(unknown, source));
    const parts = children(node).filter(({ id }) => id !== source?.id);
    walkWithPattern(walk, parts, element, true);
  },
  switch_statement(walk, node) {
    const subject = walk.expecting(unknown, field(node, 'expr'));
    for (const entry of children(node).slice(1)) walkWithPattern(walk, children(entry), subject, false);
  },
  catch_block(walk, node) {
    walk.scoped(() => {
      walk.facts.bind('error', unknown);
      walkWithPattern(walk, children(node), unknown, false);
    });
  },
};
