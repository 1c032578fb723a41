import type { Evaluator } from './evaluator';
import { optionsOf, union, type Value } from './value';

function isSubtype({ types }: Evaluator, type: Value, base: Value): boolean {
  if (type.kind !== 'instance' || base.kind !== 'instance') return false;
  return types
    .linearize(type)
    .some((ancestor) => ancestor.kind === 'instance' && ancestor.symbol === base.symbol);
}

/** Returns a value's type once it is known to be `to`. Its options that are narrower than that already are kept. */
export function narrow(evaluator: Evaluator, of: () => Value, to: Value): Value {
  const wanted = optionsOf(to);
  if (!wanted.every(({ kind }) => kind === 'instance' || kind === 'record')) return of();
  const options = optionsOf(evaluator.dereference(of()));
  return union(
    wanted.flatMap((type) => {
      const isWider = options.some(
        (option) => option.kind === 'unknown' || isSubtype(evaluator, type, option),
      );
      const narrower = isWider ? [] : options.filter((option) => isSubtype(evaluator, option, type));
      return narrower.length > 0 ? narrower : type;
    }),
  );
}

/** Returns a value's type once it is known not to be `type`. */
export function exclude(evaluator: Evaluator, of: Value, type: Value): Value {
  const rest = optionsOf(of).filter(
    (option) => !optionsOf(type).some((base) => isSubtype(evaluator, option, base)),
  );
  return union(rest);
}
