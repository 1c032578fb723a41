import type { Node } from 'web-tree-sitter';
import { type Expr, type ScopeId, unknown } from '../../facts';
import { TypedWalker } from '../typed-walker';

/** The name under which a function type, such as `Builder.() -> Unit`, holds the type of its receiver. */
export const receiverKey = 'this';

/** Returns a name without the backticks that let it be a keyword or hold spaces. */
export const nameOf = (node: Node | null | undefined) => node?.text.replaceAll('`', '') ?? '';

export class KotlinWalker extends TypedWalker {
  /** The values that `this` can mean, innermost last, each with the label that selects it. */
  readonly receivers: { label: string; value: Expr }[] = [];
  /** The types that smart casts have given to names and to chains of names, by their text. */
  casts = new Map<string, Expr>();
  /** The scope of the extensions that the file imports by name or declares at its top level. */
  readonly extensions: ScopeId = this.facts.newScope();
  /** The names that have been looked up so far. A local that is declared later must not capture them. */
  readonly #used = new Set<string>();

  lookUp(name: string): Expr {
    this.#used.add(name);
    return this.facts.name(name);
  }

  /** Binds a local for the statements that follow it. */
  bindLocal(name: string, value: Expr): void {
    if (this.#used.has(name)) this.facts.scope = this.facts.newScope();
    this.casts.delete(name);
    this.facts.bind(name, value);
  }

  /** Walks code in which `this` is `value`, and its members need no qualifier. */
  withReceiver<Result>(label: string, value: Expr, walk: () => Result): Result {
    this.receivers.push({ label, value });
    const result = walk();
    this.receivers.pop();
    return result;
  }

  receiver(label?: string): Expr {
    return this.receivers.findLast((other) => label === undefined || other.label === label)?.value ?? unknown;
  }

  /** Walks code whose smart casts end with it. */
  branch<Result>(walk: () => Result): Result {
    const outer = this.casts;
    this.casts = new Map(outer);
    const result = this.scoped(walk);
    this.casts = outer;
    return result;
  }

  /** Returns `preferred` if its type is known, and otherwise `fallback`. */
  ifKnown(preferred: Expr, fallback: Expr): Expr {
    return this.facts.expr('narrowed', fallback, this.facts.expr('instance', preferred));
  }
}
