import type { Node } from 'web-tree-sitter';
import { type Expr, type ScopeId, unknown } from '../../facts';
import { InferringWalker } from '../inferring-walker';
import { childOfType, children, type MaybeNode } from '../walker';

/** The name under which a function type, such as `Builder.() -> Unit`, holds the type of its receiver. */
export const receiverKey = 'this';

/** Returns a name without its backticks, and without the disguise that `preprocess` may have given it. */
export const nameOf = (node: MaybeNode) => node?.text.replaceAll('`', '').normalize('NFKC') ?? '';

/** Where Ktor's routes are being added: the prefix so far, and the extension of `Route` that adds them, if any. */
export interface Routing {
  prefix: string;
  router: Expr;
}

export class KotlinWalker extends InferringWalker {
  /** The values that `this` can mean, innermost last, each with the label that selects it. */
  readonly receivers: { label: string; value: Expr }[] = [];
  /** The scope of the extensions that the file imports by name or declares at its top level. */
  readonly extensions: ScopeId = this.facts.newScope();
  readonly usesKtor = this.facts.source.includes('import io.ktor');
  routing: Routing | undefined;

  withRouting<Result>(routing: Routing | undefined, walk: () => Result): Result {
    const outer = this.routing;
    this.routing = routing;
    const result = walk();
    this.routing = outer;
    return result;
  }

  /** Walks code in which `this` is `value`. */
  withReceiver<Result>(label: string, value: Expr, walk: () => Result): Result {
    this.receivers.push({ label, value });
    const result = walk();
    this.receivers.pop();
    return result;
  }

  /** Returns a declaration's modifiers and annotations as they are written, since `preprocess` changes some. */
  modifiersOf(node: MaybeNode): string[] {
    const textOf = ({ startIndex, endIndex }: Node) => this.facts.source.slice(startIndex, endIndex);
    const parts = children(childOfType(node, 'modifiers'));
    // Two modifiers stand in for `annotation`.
    return parts.map((part) =>
      this.facts.source.startsWith('annotation ', part.startIndex) ? 'annotation' : textOf(part),
    );
  }

  hasModifier(node: Node, word: string): boolean {
    return this.modifiersOf(node).includes(word);
  }

  receiver(label?: string): Expr {
    return this.receivers.findLast((other) => label === undefined || other.label === label)?.value ?? unknown;
  }
}
