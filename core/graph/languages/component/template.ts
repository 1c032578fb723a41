/** A range of offsets in a component's file. */
export interface Span {
  startIndex: number;
  endIndex: number;
}

/** One thing that a template does. A template is a list of these, in the order in which they take effect. */
export type Step =
  /** A `handler` that is only a name is called. Any other may hold statements. */
  | { kind: 'expression'; at: Span; isHandler?: boolean }
  /** Binds a pattern's names to the last expression's value, its elements or its result, or to nothing known. */
  | { kind: 'bind'; pattern: string; to: 'value' | 'element' | 'await' | 'unknown' }
  /** A name that is not written as an expression, such as that of a directive. */
  | { kind: 'name'; name: string; at: Span; use: 'call' | 'reference'; isOptional?: boolean }
  | { kind: 'tag'; at: Span }
  /** Opens or closes a scope. */
  | { kind: 'open' | 'close' }
  /** Markup that could not be read. */
  | { kind: 'error'; at: Span };

/** A component's file, split into its scripts and its template. */
export interface Parts {
  scripts: (Span & { src?: string | undefined })[];
  steps: Step[];
}

export const spanAt = (startIndex: number, length: number): Span => ({
  startIndex,
  endIndex: startIndex + length,
});

export const camelCase = (name: string) =>
  name.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());

export const pascalCase = (name: string) => camelCase(`-${name}`);
