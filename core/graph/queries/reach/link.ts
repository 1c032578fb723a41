import type { Message } from '../../../schemas/message';
import type { Confidence, GraphSymbol, Use } from '../../graph';

/** Code that can run: a symbol, or the top level of the file at a path. */
export type Code = GraphSymbol | string;

/** One way in which some code may be run by other code. */
export interface Link {
  /** The code that runs it. */
  from: Code;
  path: string;
  line: number;
  confidence: Confidence;
  /** Set if the link only cannot be ruled out. It says why, and a test behind it makes the answer `unknown`. */
  doubt?: Message;
  /** The link runs a member only on an object of its type, so a test must reach one of these types too. */
  needs?: readonly GraphSymbol[];
  /** Only the name links the two, so the link is nothing without a type that it `needs`. */
  isByName?: true;
  /** The line is an example in documentation, which a test runner may run. */
  isDoctest?: true;
}

/** Returns a link from the declaration of a symbol, or from the start of a file. */
export function linkFrom(from: Code, doubt?: Message): Link {
  const { path, line } = typeof from === 'string' ? { path: from, line: 1 } : from;
  return { from, path, line, confidence: 'possible', ...(doubt && { doubt }) };
}

export function linkOfUse({
  from,
  path,
  line,
  confidence,
}: Pick<Use, 'from' | 'path' | 'line' | 'confidence'>): Link {
  return { from: from ?? path, path, line, confidence };
}
