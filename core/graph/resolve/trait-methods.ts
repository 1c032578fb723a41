import type { UseFact } from '../facts';
import type { Evaluator } from './evaluator';
import { memoize } from './memoize';
import { type CompilationUnit, type Declaration, hasCallableKind } from './unit';
import { optionsOf, symbolsOf, type Value } from './value';

const nameOf = (type: Value) =>
  type.kind === 'instance'
    ? type.symbol.name
    : type.kind === 'external' && (type.isTyped || type.origin)
      ? type.name
      : undefined;

/**
 * Returns a function that finds the methods that the repository's traits give to an external type, or to every type
 * through a blanket implementation. `isSure` is set if the receiver is known to be such a type.
 */
export function traitMethodFinder(evaluator: Evaluator) {
  const { catalog, types } = evaluator;

  const implementationsOf = memoize((trait: Declaration) =>
    catalog.unitsWith('mentioned', trait.name).flatMap((unit) =>
      unit.facts.extensions.flatMap((scope) => {
        const { extension } = unit.scope(scope);
        const bases = extension?.bases?.map((base) => evaluator.evaluate(unit, base)) ?? [];
        if (!bases.some((base) => base.kind === 'instance' && base.symbol === trait)) return [];
        const type = types.enclosingType(unit, scope);
        return type.kind === 'instance' && !type.symbol.unit.isStub ? [] : { unit, scope, type };
      }),
    ),
  );

  const providersOf = memoize((name: string) =>
    catalog.symbolsNamed(name).flatMap((declared) => {
      const trait = declared.unit.language.traits && hasCallableKind(declared) ? declared.parent : undefined;
      return (trait?.kind === 'interface' ? implementationsOf(trait as Declaration) : []).map(
        ({ unit, scope, type }) => ({
          type,
          method: symbolsOf(evaluator.names.own(unit, scope, { name }))[0] ?? declared,
        }),
      );
    }),
  );

  return (unit: CompilationUnit, use: UseFact): { methods: Declaration[]; isSure: boolean } => {
    const [node, providers] = [unit.facts.expressions.at(use.target), providersOf(use.name)];
    if (node?.[0] !== 'member' || providers.length === 0) return { methods: [], isSure: false };
    const receivers = optionsOf(evaluator.dereference(evaluator.evaluate(unit, node[1])));
    const [names, isOwn] = [
      receivers.flatMap((type) => nameOf(type) || []),
      receivers.some((type) => type.kind === 'instance' && !type.symbol.unit.isStub),
    ];
    const sure = providers.filter(({ type }) =>
      type.kind === 'variable' ? isOwn : names.includes(nameOf(type) ?? ''),
    );
    const possible = isOwn ? [] : providers;
    return {
      methods: [...new Set((sure.length > 0 ? sure : possible).map(({ method }) => method))],
      isSure: sure.length === 1,
    };
  };
}
