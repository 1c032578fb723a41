/** The position of a secret in a text. It never includes a line end. */
export interface Span {
  start: number;
  end: number;
}

/**
 * The kind of text decides what a plain word means. In `password: summer`, `summer` is a password in settings, a
 * variable in code, and a label in translations, which count as prose.
 */
export type TextKind = 'settings' | 'code' | 'prose';

/** Finds one kind of secret in a text. */
export type Rule = (text: string, kind: TextKind) => Iterable<Span>;

/** A rule whose secret is the last group of the pattern that matched. */
export function patternRule(pattern: RegExp, accepts: (value: string, kind: TextKind) => boolean): Rule {
  const everywhere = new RegExp(pattern, `${pattern.flags}dg`);
  return function* (text, kind) {
    for (const match of text.matchAll(everywhere)) {
      const [start = 0, end = 0] = match.indices?.findLast(Boolean) ?? [];
      if (accepts(text.slice(start, end), kind)) yield { start, end };
    }
  };
}

/** One span for each line of a block that begins at `offset`, without its indentation. */
export function* lineSpans(block: string, offset: number): Generator<Span> {
  for (const { 0: line, index } of block.matchAll(/\S.*/g))
    yield { start: offset + index, end: offset + index + line.length };
}

export function anyOf(patterns: readonly RegExp[]): string {
  return `(?:${patterns.map(({ source }) => source).join('|')})`;
}

/** Applies a rule only to a text that holds this clue. */
export function onlyWith(clue: RegExp, rule: Rule): Rule {
  return (text, kind) => (clue.test(text) ? rule(text, kind) : []);
}
