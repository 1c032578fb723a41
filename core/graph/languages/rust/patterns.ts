import { type Expr, unknown } from '../../facts';
import { lastName } from '../../parse/summarize';
import { children, field, type MaybeNode } from '../walker';
import { fieldKey, type RustWalker } from './walker';

/** The types through which axum, actix-web and Rocket hand a value to a handler. */
export const extractors = ['State', 'Extension', 'Data', 'Json', 'Form', 'Query', 'Path'];

export function bindPattern(walk: RustWalker, node: MaybeNode, value: Expr): void {
  const { facts } = walk;
  const type = field(node, 'type');
  // Unlike `children`, this keeps each `_`, so that positions stay right.
  const items = node?.children.filter((item) => (item.isNamed && !item.isExtra) || item.type === '_') ?? [];
  const each = (from: number, valueAt: (position: number) => Expr) => {
    const hasGap = items.some((item) => item.type === 'remaining_field_pattern');
    for (const [position, item] of items.slice(from).entries())
      bindPattern(walk, item, hasGap ? unknown : valueAt(position));
  };
  switch (node?.type) {
    case 'identifier':
    case 'scoped_identifier':
      if (/^[a-z_]\w*$/.test(node.text)) facts.bind(node.text, value);
      else walk.value(node);
      break;
    case 'tuple_pattern':
      each(0, (position) => facts.expr('item', value, position));
      break;
    case 'slice_pattern':
      each(0, () => facts.expr('element', value));
      break;
    case 'tuple_struct_pattern': {
      const variant = walk.value(type);
      if (/^(Some|Ok)$/.test(type?.text ?? '')) each(1, () => walk.method(value, 'unwrap'));
      else if (type?.text === 'Err') each(1, () => walk.method(value, 'unwrap_err'));
      else if (extractors.includes(type?.text.replace(/^(?:web|extract|axum)::/, '') ?? ''))
        each(1, () => value);
      else {
        // The matched value knows the type arguments of a generic enum, and the fields of a tuple struct.
        const inValue = facts.member(value, lastName(facts.facts, variant));
        each(1, (position) => {
          const known = facts.expr('parameter', inValue, position);
          const declared = facts.expr(
            'narrowed',
            facts.expr('parameter', variant, position),
            facts.member(facts.expr('instance', variant), fieldKey(`${position}`)),
          );
          return facts.expr('narrowed', declared, known);
        });
      }
      break;
    }
    case 'struct_pattern': {
      const struct = walk.instance('reference', walk.structName(type));
      for (const entry of children(node)) {
        const name = entry.type === 'field_pattern' ? field(entry, 'name') : undefined;
        if (!name) continue;
        const held = walk.recordUse('reference', facts.member(struct, fieldKey(name.text)), name);
        if (field(entry, 'pattern')) bindPattern(walk, field(entry, 'pattern'), held);
        else facts.bind(name.text, held);
      }
      break;
    }
    default:
      each(0, () => value);
  }
}
