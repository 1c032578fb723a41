import type { Value } from './value';

/** Returns a function that numbers values, so that equal types get the same number and can share a cached result. */
export function valueIds(): (value: Value) => number {
  const byObject = new WeakMap<Value, number>();
  const byShape = new Map<string, number>();
  let count = 0;

  function shapeOf(value: Value): string | undefined {
    switch (value.kind) {
      case 'external':
        return `external ${value.name} ${value.origin} ${value.isTyped} ${value.args?.map(idOf)}`;
      case 'instance':
        return `${value.symbol.unit.id} ${value.symbol.id} ${value.exact} ${value.isBound} ${value.args.map(idOf)}`;
      case 'variable':
        return `variable ${value.key} ${idOf(value.bound)}`;
      case 'union':
        return `union ${value.options.map(idOf)}`;
      case 'tuple':
        return `tuple ${value.items.map(idOf)}`;
      default:
        return undefined;
    }
  }

  function idOf(value: Value): number {
    const known = byObject.get(value);
    if (known !== undefined) return known;
    const shape = shapeOf(value);
    const id = (shape === undefined ? undefined : byShape.get(shape)) ?? count++;
    if (shape !== undefined) byShape.set(shape, id);
    byObject.set(value, id);
    return id;
  }

  return idOf;
}
