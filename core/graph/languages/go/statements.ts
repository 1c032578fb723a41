import type { Node } from 'web-tree-sitter';
import { unknown } from '../../facts';
import { children, field, forTypes, type NodeRules } from '../walker';
import { passRouter } from './routes';
import { keysKey } from './types';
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
  assignment_statement(walk, node) {
    const [targets, values] = [walk.values(field(node, 'left')), walk.values(field(node, 'right'))];
    passRouter(walk, values[0] ?? unknown, targets[0] ?? unknown, false);
  },
  return_statement(walk, node) {
    const [{ facts }, [value = unknown]] = [walk, walk.values(node.firstNamedChild)];
    if (facts.current !== undefined && walk.routers.size > 0)
      passRouter(walk, value, facts.expr('symbol', facts.current), true);
  },
  short_var_declaration(walk, node) {
    const names = children(field(node, 'left'));
    walk.declareLocals(names, walk.spread(field(node, 'right'), names.length));
  },
  range_clause(walk, node) {
    const { facts } = walk;
    const [names, ranged] = [children(field(node, 'left')), walk.field(node, 'right')];
    if (!declares(node)) return;
    const element = facts.expr('element', ranged);
    // A single name is the key of a map, an index, or the item of a channel or an iterator.
    const keys = facts.expr('narrowed', names.length === 1 ? ranged : unknown, facts.member(ranged, keysKey));
    const first = facts.expr('element', keys);
    walk.declareLocals(names, [first, element]);
  },
  receive_statement(walk, node) {
    const value = walk.field(node, 'right');
    if (declares(node)) walk.declareLocals(children(field(node, 'left')), [value]);
  },
};
