import { type Expr, unknown } from '../../facts';
import { TypedWalker } from '../typed-walker';
import type { Field } from './generated';

export class JavaWalker extends TypedWalker {
  protected override readonly keepsArguments = true;
  /** The fields of the type being walked. */
  fields: Field[] = [];
  /** The value that the enclosing `switch` is on. */
  subject: Expr = unknown;

  /** Wraps a type in an array for each `[` in the text. */
  withDimensions(type: Expr, text = ''): Expr {
    return [...text.matchAll(/\[/g)].reduce((element) => this.facts.expr('list', element), type);
  }
}
