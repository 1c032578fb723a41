import { findDifferences } from './align';
import { nameSimilarity } from './similarity';
import type { Token } from './tokens';

/** A longer run of replaced tokens is a rewrite, and says nothing about which name became which. */
const longestRun = 12;

/** Counts how often a change wrote one name in the place of another. That is how a rename shows in its uses. */
export class ReplacedNames {
  readonly #counts = new Map<string, Map<string, number>>();

  add(old: readonly Token[], now: readonly Token[]): void {
    const code = (tokens: readonly Token[]) => tokens.filter(({ kind }) => kind !== 'comment');
    for (const run of findDifferences(code(old), code(now), ({ text }) => text)) {
      const [gone = [], come = []] = [run.old, run.now].map((tokens) =>
        tokens.filter(({ kind }) => kind === 'name'),
      );
      if (gone.length + come.length > longestRun) continue;
      for (const [index, { text }] of gone.entries()) {
        const alike = come.find((other) => other.text !== text && nameSimilarity(text, other.text) >= 0.5);
        // A name may have gained or lost a qualifier, so the last names of the two runs belong together.
        const placed = gone.length === come.length || index === gone.length - 1;
        const replacement = alike ?? (placed ? come.at(index - gone.length) : undefined);
        if (replacement && replacement.text !== text) this.count(text, replacement.text);
      }
    }
  }

  /** The names that replaced this one. */
  replacementsOf(old: string): string[] {
    return [...(this.#counts.get(old)?.keys() ?? [])];
  }

  /** From 0 to 1, how strongly the uses say that one name became the other. */
  support(old: string, now: string): number {
    const counts = this.#counts.get(old);
    const times = counts?.get(now) ?? 0;
    const all = counts?.values().reduce((sum, count) => sum + count, 0) ?? 0;
    return times === 0 ? 0 : (times / all) * (1 - 0.3 ** times);
  }

  /** Counts one more place at which a name became another. */
  count(old: string, now: string): void {
    const counts = this.#counts.get(old) ?? new Map<string, number>();
    this.#counts.set(old, counts.set(now, (counts.get(now) ?? 0) + 1));
  }
}
