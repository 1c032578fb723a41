import type { Node } from 'web-tree-sitter';
import { unknown } from '../../facts';
import { children, field, forTypes, type NodeRules } from '../walker';
import type { GoWalker } from './walker';

const declares = (node: Node) => node.children.some((child) => child.type === ':=');

function typeSwitch(walk: GoWalker, node: Node): void {
  const { facts } = walk;
  facts.within(facts.scope, undefined, () => {
    walk.field(node, 'initializer');
    const subject = walk.field(node, 'value');
    for (const clause of children(node).filter(({ type }) => type.endsWith('_case')))
      facts.within(facts.scope, undefined, () => {
        const types = clause.childrenForFieldName('type').map((type) => walk.value(type));
        walk.declareLocals(children(field(node, 'alias')), types.length === 1 ? types : [subject]);
        walk.value(children(clause).find(({ type }) => type === 'statement_list'));
      });
  });
}

export const statementRules: NodeRules<GoWalker> = {
  ...forTypes(
    'block if_statement for_statement expression_switch_statement expression_case default_case communication_case',
    (walk: GoWalker, node: Node) => walk.facts.within(walk.facts.scope, undefined, () => walk.values(node)),
  ),
  type_switch_statement: typeSwitch,
  short_var_declaration(walk, node) {
    const names = children(field(node, 'left'));
    walk.declareLocals(names, walk.spread(field(node, 'right'), names.length));
  },
  range_clause(walk, node) {
    const element = walk.facts.expr('element', walk.field(node, 'right'));
    if (declares(node)) walk.declareLocals(children(field(node, 'left')), [unknown, element]);
  },
  receive_statement(walk, node) {
    const value = walk.field(node, 'right');
    if (declares(node)) walk.declareLocals(children(field(node, 'left')), [value]);
  },
};
