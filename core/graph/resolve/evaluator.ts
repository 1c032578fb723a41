/* The parts of type inference call each other, and do so through these interfaces. `evaluate.ts` puts them together. */
import type { Expr, ScopeId } from '../facts';
import type { Catalog } from './catalog';
import type { CompilationUnit, Declaration } from './unit';
import type { Substitution, Value, ValueOf } from './value';

export interface NameQuery {
  name: string;
  typesOnly?: boolean;
}

export type Instance = ValueOf<'instance'>;

/** A call's arguments. They are evaluated lazily, because only overloaded, generic and external functions need them. */
export type Arguments = readonly (() => Value)[];
export type Callable = ValueOf<'symbol'>;

/**
 * Evaluates the expressions in files' facts to `Value`s, and caches the results. It is the graph's type
 * inference, and is the same for every language.
 */
export interface Evaluator {
  readonly catalog: Catalog;
  readonly names: Names;
  readonly types: Types;
  readonly calls: Calls;
  readonly overloads: Overloads;
  /** Counts the times that a search went round in a circle and was cut short. What was found meanwhile may be incomplete. */
  cutSearches: number;
  evaluate(unit: CompilationUnit, expr: Expr, substitution?: Substitution): Value;
  /** Replaces a variable or field with the value that it holds, and a type parameter with its bound. */
  dereference(value: Value, depth?: number): Value;
  member(of: Value, name: string, from: CompilationUnit): Value;
  /** Returns the substitution for a type's arguments. Equal arguments share one, and so share what it has cached. */
  substitution(type: Declaration, args: readonly Value[]): Substitution | undefined;
  item(of: Value, position: number): Value;
  /** Returns an instance of this type, with these type arguments. */
  instantiate(type: Value, args: readonly Value[], from: CompilationUnit): Value;
}

/** Resolves a name in a scope, a namespace or a module. */
export interface Names {
  lookUp(
    unit: CompilationUnit,
    start: ScopeId,
    wanted: NameQuery,
    substitution: Substitution | undefined,
  ): Value;
  /** Looks up a name in the scope's own bindings, ignoring its namespace and its wildcard imports. */
  own(unit: CompilationUnit, id: ScopeId, wanted: NameQuery, substitution?: Substitution): Value | undefined;
  /**
   * Looks up a name in a scope, its namespace and its wildcard imports. With `mayBeExternal`, a wildcard
   * import of an external package matches every name.
   */
  inScope(
    unit: CompilationUnit,
    id: ScopeId,
    wanted: NameQuery,
    substitution?: Substitution,
    mayBeExternal?: boolean,
  ): Value | undefined;
  inNamespace(from: CompilationUnit, namespace: string, wanted: NameQuery): Value | undefined;
  inStubs(from: CompilationUnit, wanted: NameQuery): Value | undefined;
}

/** Resolves the members and bases of classes, interfaces, enums and modules. */
export interface Types {
  /** Returns an instance of the type whose body contains the scope. */
  enclosingType(unit: CompilationUnit, start: ScopeId): Value;
  /** Returns the type that a symbol is a member of. */
  ownerOf(member: Declaration): Declaration | undefined;
  /** Returns a type's declarations. A partial or reopened class has several. */
  declarations(symbol: Declaration): Declaration[];
  basesOf(type: Instance): readonly Value[];
  /** Returns a type's own members, without inherited ones. */
  membersOf(symbol: Declaration): Declaration[];
  constructorsOf(type: Instance): Declaration[];
  /**
   * Yields a type and its bases in the order in which members are looked up. Each base comes once, after
   * every type that extends it, and interfaces come after classes.
   */
  linearize(type: Instance): IteratorObject<Value>;
  /** Checks whether a type may have members that neither the repository nor the stubs declare. */
  isOpen(type: Instance): boolean;
  /** Checks whether a base is an external one that is known to add no members of its own. */
  isPlain(base: Value, from: CompilationUnit): boolean;
  /** Finds a member that the type declares, or inherits from the repository or the stubs. */
  find(type: Instance, name: string, isStatic?: boolean, onlyInherited?: boolean): Value | undefined;
  own(type: Instance, name: string): Value | undefined;
}

/** Infers the results of calls and the parameter types of callbacks. */
export interface Calls {
  result(callee: Value, args: Arguments, from: CompilationUnit): Value;
  /** Returns the type of a function's parameter. */
  parameter(callee: Value, position: number): Value;
  /** Returns the type that a call of `count` arguments expects after the `earlier` ones. */
  argument(callee: Value, count: number, earlier: Arguments): Value;
}

/** Finds the overloads that a call may mean, and chooses among them by the types of its arguments. */
export interface Overloads {
  /** Checks whether two methods may have the same parameters, as an override and its base do. */
  mayMatch(
    one: Pick<Callable, 'symbol' | 'substitution'>,
    other: Pick<Callable, 'symbol' | 'substitution'>,
  ): boolean;
  /** Returns the overloads that take this many arguments, with those that the receiver inherits. */
  withInherited(found: readonly Callable[], count: number | null): Callable[];
  /** Returns the overloads that the arguments may choose, by Java's rules. It is empty if they fit none. */
  byTypes(callables: readonly Callable[], args: Arguments): Callable[];
}
