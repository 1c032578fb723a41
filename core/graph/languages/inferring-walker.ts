import type { Node } from 'web-tree-sitter';
import { type Expr, fileScope } from '../facts';
import { TypedWalker } from './typed-walker';

/** The most parameters with default values that a call is expected to skip. */
const maxSkippedParameters = 5;

/** A walker with what Kotlin, Swift and Dart share: inferred locals, casts that last, and named arguments. */
export class InferringWalker extends TypedWalker {
  /** The types that tests have given to names and to chains of names, by their text. */
  casts = new Map<string, Expr>();
  /** The names that have been looked up so far. A local that is declared later must not capture them. */
  readonly #used = new Set<string>();

  lookUp(name: string): Expr {
    this.#used.add(name);
    return this.facts.name(name);
  }

  /** Binds a local for the statements that follow it. */
  bindLocal(name: string, value: Expr): void {
    if (this.#used.has(name) && this.facts.scope !== fileScope) this.facts.scope = this.facts.newScope();
    this.casts.delete(name);
    this.facts.bind(name, value);
  }

  /** Walks code whose locals and casts end with it. */
  branch<Result>(walk: () => Result): Result {
    const outer = this.casts;
    this.casts = new Map(outer);
    const result = this.scoped(walk);
    this.casts = outer;
    return result;
  }

  /** Returns a node's value, with the type that a cast has given it. */
  afterCasts(node: Node, value: Expr): Expr {
    const type = this.casts.size > 0 ? this.casts.get(node.text) : undefined;
    return type === undefined ? value : this.facts.expr('narrowed', value, type);
  }

  /** Returns `preferred` if its type is known, and otherwise `fallback`. */
  ifKnown(preferred: Expr, fallback: Expr): Expr {
    return this.facts.expr('narrowed', fallback, this.facts.expr('instance', preferred));
  }

  /**
   * Returns the type that a call of `count` arguments expects after the `earlier` ones. A named or trailing argument
   * may skip parameters, so it can have the type of any of the next few.
   */
  argumentType(callee: Expr, count: number, earlier: readonly Expr[], maySkip: boolean): Expr {
    const { facts } = this;
    const skipped = Array.from(
      { length: maySkip ? maxSkippedParameters : 0 },
      (_, index) => earlier.length + index + 1,
    );
    return this.union([
      facts.expr('argument', callee, count, ...earlier),
      ...skipped.map((position) => facts.expr('parameter', callee, position)),
    ]);
  }

  /** Returns an object that has only this member. */
  holderOf(name: string, value: Expr): Expr {
    const scope = this.facts.newScope();
    this.facts.alias(name, value, scope);
    return this.facts.expr('record', scope);
  }

  /**
   * Returns the member `name` of `subject`, or only its variant `key` if it has one. A variant is one of several
   * members of a name, such as a setter, and is bound under its key as a `holderOf`.
   */
  variantOf(subject: Expr, key: string, name: string, fallback = subject): Expr {
    return this.facts.member(this.facts.expr('narrowed', fallback, this.facts.member(subject, key)), name);
  }
}
