import { fileScope, type ScopeId, type UseFact } from '../facts';
import type { UnresolvedUse } from '../graph';
import { lastName } from '../parse/summarize';
import type { Evaluator } from './evaluator';
import type { Hierarchy } from './hierarchy';
import { memoize } from './memoize';
import { type CompilationUnit, type Declaration, isWhole } from './unit';
import type { ValueOf } from './value';

/** `undefined` means that there is nothing to report. */
type Reason = UnresolvedUse['reason'] | undefined;

/** Decides whether a name that was not found surely does not exist, or may come from somewhere that the graph cannot see. */
export function absenceOf(evaluator: Evaluator, hierarchy: Hierarchy) {
  const { catalog, names, types } = evaluator;

  /** Checks whether dynamic code assigns to a member of this name that no type declares. */
  const isAssigned = memoize((name: string) =>
    catalog
      .unitsWith('mentioned', name)
      .some(
        (unit) =>
          unit.language.isDynamic?.(unit.path) &&
          unit.facts
            .usesNamed(name)
            .some((use) => use.assigns && /missing|unknown/.test(evaluator.evaluate(unit, use.target).kind)),
      ),
  );

  function mayBeOnType(type: Declaration, name: string): boolean {
    const { narrows, traits } = type.unit.language;
    if (!narrows && !traits) return false;
    return catalog.symbolsNamed(name).some((member) => {
      const owner = types.ownerOf(member);
      // A blanket implementation can give a trait to any type.
      if (traits) return owner?.kind === 'interface' && member.kind === 'method';
      // A mixin uses the members of the classes that it is combined with.
      return owner && hierarchy.descendants(owner).some((one) => hierarchy.ancestors(one).includes(type));
    });
  }

  /** An external name that a Rust file imports and never writes again is a trait, imported for its methods. */
  const importsExternalTrait = memoize((unit: CompilationUnit) => {
    const written = new Set(unit.facts.uses.flatMap(({ kind, name }) => (kind === 'import' ? [] : name)));
    return unit.facts.uses.some(
      ({ name, target }) =>
        !written.has(name) &&
        /^[A-Z]/.test(name) &&
        !unit.language.plainBases?.test(name) &&
        evaluator.evaluate(unit, target).kind === 'external',
    );
  });

  function mayBeInScope(unit: CompilationUnit, start: ScopeId, name: string): boolean {
    for (let id: ScopeId | undefined = start; id !== undefined; id = unit.scope(id).parent) {
      const { owner, extension, wildcards } = unit.scope(id);
      // The scope around a Rust file holds the crates, which are never used by their name alone.
      const isPrelude = id !== fileScope && unit.scope(id).parent === undefined;
      if (wildcards && !isPrelude && names.inScope(unit, id, { name })) return true;
      const namespace = catalog.namespaceOf(unit, id);
      if (namespace && /^[A-Z][a-z]/.test(name) && catalog.modules(unit).generatesCode) return true;
      if (namespace && !catalog.unitsOfNamespace(unit, namespace).every(isWhole)) return true;
      const self =
        unit.language.implicitThis && (owner !== undefined || extension) && types.enclosingType(unit, id);
      if (self && (self.kind !== 'instance' || types.isOpen(self))) return true;
    }
    return false;
  }

  return {
    ofMember(unit: CompilationUnit, use: UseFact, { type, inModule }: ValueOf<'missing'>): Reason {
      const name = lastName(unit.facts, use.target);
      // A macro is declared with its `!`, and imported without it.
      const isMacro = unit.language.traits && catalog.symbolsNamed(`${name}!`).length > 0;
      if (isMacro || unit.language.universalMembers?.test(name)) return undefined;
      if (use.keyword) return 'missing';
      if (use.inMacro || unit.facts.probed?.includes(name)) return 'unknown';
      const isDynamic = unit.language.isDynamic?.(unit.path);
      // In dynamic code, an anonymous object is often only a default or a start, and is replaced or filled elsewhere.
      if (isDynamic && ((!type && !inModule) || isAssigned(name))) return 'unknown';
      if (type && use.kind === 'call' && unit.language.traits && importsExternalTrait(unit)) return 'unknown';
      return type && mayBeOnType(type, name) ? 'unknown' : 'missing';
    },

    ofName(unit: CompilationUnit, use: UseFact): Reason {
      const node = unit.facts.expressions.at(use.target);
      const name = lastName(unit.facts, use.target);
      if (unit.language.isBuiltIn?.(name)) return 'undeclared';
      if (use.inMacro || unit.facts.probed?.includes(name)) return undefined;
      // Otherwise the use is of an alias or a local that holds the name, and the name's own use is reported.
      const isWritten =
        (node?.[0] === 'name' || node?.[0] === 'type') && evaluator.evaluate(unit, use.target);
      if (!isWritten || (isWritten.kind === 'external' && isWritten.name !== name)) return undefined;
      const isGlobal = catalog.symbolsNamed(name).some(({ fact }) => fact.global);
      return isGlobal || !isWhole(unit) || mayBeInScope(unit, node[2], name) ? 'unknown' : 'undeclared';
    },
  };
}
