function indentOf(line: string): string {
  return /^[ \t]*/.exec(line)?.[0] ?? '';
}

/**
 * Returns the unit of indentation: a tab, or the smallest step between adjacent lines. A step of one space is
 * comment alignment, and is ignored.
 */
function unitOf(lines: readonly string[]): string | undefined {
  const indents = lines.filter((line) => line.trim() !== '').map(indentOf);
  if (indents.some((indent) => indent.startsWith('\t'))) return '\t';
  const steps = indents.map((indent, index) =>
    Math.abs(indent.length - (indents[index - 1] ?? indent).length),
  );
  const smallest = steps.reduce((least, step) => (step > 1 ? Math.min(least, step) : least), Infinity);
  return smallest === Infinity ? undefined : ' '.repeat(smallest);
}

/**
 * Converts the indentation that a model wrote to the file's own, based on how the anchor differed from the
 * matched lines.
 */
export class Reindenter {
  readonly #real = new Map<string, string>();
  readonly #givenUnit: string | undefined;
  readonly #realUnit: string | undefined;

  constructor(given: readonly (readonly string[])[], real: readonly string[]) {
    this.#givenUnit = given.map(unitOf).find(Boolean);
    this.#realUnit = unitOf(real);
  }

  /**
   * Records that a line of the anchor matched this line of the file. A later call overrides an earlier one.
   */
  learn(given: string, real: string): void {
    if (given.trim() !== '') this.#real.set(indentOf(given), indentOf(real));
  }

  #convert(steps: string): string {
    return this.#givenUnit && this.#realUnit ? steps.replaceAll(this.#givenUnit, this.#realUnit) : steps;
  }

  apply(line: string): string {
    if (line.trim() === '') return '';
    const indent = indentOf(line);
    const known = [...this.#real].sort(([one], [other]) => one.length - other.length);
    const [outer, real] = known.findLast(([given]) => indent.startsWith(given)) ?? known[0] ?? ['', ''];
    const rest = line.slice(indent.length);
    if (indent.length >= outer.length) return real + this.#convert(indent.slice(outer.length)) + rest;
    return real.slice(0, Math.max(0, real.length - this.#convert(outer.slice(indent.length)).length)) + rest;
  }
}
