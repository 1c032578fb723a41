/** Returns spaces in place of a text. Its line breaks stay, so every line and offset after it does too. */
export const blank = (text: string) => text.replace(/[^\r\n]/g, ' ');

/** A pattern for syntax that a grammar lacks, and what to write in its place, which must be as long. */
export type Rewrite = readonly [pattern: RegExp, replace: (match: string) => string];

export const rewrite = (source: string, rewrites: readonly Rewrite[]) =>
  rewrites.reduce((text, [pattern, replace]) => text.replace(pattern, replace), source);
