import type { GraphSymbol } from '../graph';
import { isType } from '../queries/symbols';
import type { Token } from './tokens';
import type { Version } from './version';

/** What a symbol is made of: its words, pairs of tokens and prose, each with its weight. */
interface Features {
  weights: Map<string, number>;
  total: number;
  /** The number of its tokens that are not signs or comments, apart from its own name. */
  size: number;
}

/** A feature that more symbols than this have does not lead to candidates, though it still counts in a score. */
const commonFeature = 40;
const mostCandidates = 12;
const longLiteral = 60;
/** Comments and docstrings together weigh at most this share of the code. */
const proseShare = 0.5;

export function partsOfName(name: string): string[] {
  return (name.match(/\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{Lo}+|\d+/gu) ?? []).map((part) =>
    part.toLowerCase(),
  );
}

export function dice(one: ReadonlySet<string>, other: ReadonlySet<string>): number {
  return (2 * one.intersection(other).size) / (one.size + other.size || 1);
}

/** How alike two names are, from 0 to 1, by their words or else by their letters. */
export function nameSimilarity(one: string, other: string): number {
  const [first = [], second = []] = [one, other].map(partsOfName);
  const pairsOf = (parts: string[]) => {
    const text = parts.join('');
    return new Set(Array.from(text.slice(1), (_, index) => text.slice(index, index + 2)));
  };
  return Math.max(dice(new Set(first), new Set(second)), dice(pairsOf(first), pairsOf(second)) ** 1.5);
}

function countFeatures(tokens: readonly Token[], ownName: string) {
  const [code, prose] = [new Map<string, number>(), new Map<string, number>()];
  const count = (into: Map<string, number>, feature: string, by = 1) =>
    into.set(feature, (into.get(feature) ?? 0) + by);
  let [previous, size] = ['', 0];
  for (const { kind, text } of tokens) {
    if (kind === 'comment' || text.length > longLiteral) {
      for (const word of text.match(/[\p{L}\d_]+/gu) ?? []) count(prose, `"${word.toLowerCase()}`);
      continue;
    }
    const word = text === ownName ? '\0' : text;
    if (kind !== 'sign' && word !== '\0') {
      size++;
      count(code, word);
      const parts = kind === 'name' ? partsOfName(word) : [];
      for (const part of parts) count(code, `_${part}`, 1 / parts.length);
    }
    count(code, `${previous} ${word}`, 0.5);
    previous = word;
  }
  return { code, prose, size };
}

/** Scores how alike the bodies of two symbols are. A feature weighs more the fewer symbols have it. */
export class Similarity {
  readonly #features = new Map<GraphSymbol, Features>();
  readonly #newWith = new Map<string, GraphSymbol[]>();

  constructor(before: Version, after: Version, olds: readonly GraphSymbol[], news: readonly GraphSymbol[]) {
    const counted = [
      ...olds.map((symbol) => ({ symbol, ...countFeatures(before.allTokensOf(symbol), symbol.name) })),
      ...news.map((symbol) => ({ symbol, ...countFeatures(after.allTokensOf(symbol), symbol.name) })),
    ];
    const holders = new Map<string, number>();
    for (const { symbol, code, prose } of counted) {
      if (isType(symbol)) continue;
      for (const feature of [...code.keys(), ...prose.keys()])
        holders.set(feature, (holders.get(feature) ?? 0) + 1);
    }
    // A feature of a matching pair is had by two symbols, so having just one makes it no rarer.
    const rarity = (feature: string) =>
      Math.log(1 + (counted.length + 8) / Math.max(2, holders.get(feature) ?? 0));
    const weigh = (counts: Map<string, number>) =>
      Array.from(counts, ([feature, times]) => [feature, Math.sqrt(times) * rarity(feature)] as const);
    const sum = (weights: readonly (readonly [string, number])[]) =>
      weights.reduce((all, [, one]) => all + one, 0);
    for (const { symbol, code, prose, size } of counted) {
      const [ofCode, ofProse] = [weigh(code), weigh(prose)];
      const scale = Math.min(1, (proseShare * sum(ofCode)) / (sum(ofProse) || 1));
      const all = [...ofCode, ...ofProse.map(([feature, weight]) => [feature, weight * scale] as const)];
      this.#features.set(symbol, { weights: new Map(all), total: sum(all), size });
    }
    for (const symbol of news) {
      for (const feature of this.#features.get(symbol)?.weights.keys() ?? []) {
        const others = this.#newWith.get(feature);
        if (others) others.push(symbol);
        else this.#newWith.set(feature, [symbol]);
      }
    }
  }

  sizeOf(symbol: GraphSymbol): number {
    return this.#features.get(symbol)?.size ?? 0;
  }

  /** `both` is the share of the two bodies that is common, and `ofOld` and `ofNew` that of each. */
  between(old: GraphSymbol, now: GraphSymbol): { both: number; ofOld: number; ofNew: number } {
    const [one, other] = [this.#features.get(old), this.#features.get(now)];
    if (!one?.total || !other?.total) return { both: 0, ofOld: 0, ofNew: 0 };
    const [fewer, more] = one.weights.size < other.weights.size ? [one, other] : [other, one];
    let common = 0;
    for (const [feature, weight] of fewer.weights) common += Math.min(weight, more.weights.get(feature) ?? 0);
    return {
      both: (2 * common) / (one.total + other.total),
      ofOld: common / one.total,
      ofNew: common / other.total,
    };
  }

  /** Lists the new symbols that share the most uncommon features with an old one, among those that `mayMatch`. */
  candidatesFor(old: GraphSymbol, mayMatch: (now: GraphSymbol) => boolean): GraphSymbol[] {
    const shared = new Map<GraphSymbol, number>();
    for (const [feature, weight] of this.#features.get(old)?.weights ?? []) {
      const others = this.#newWith.get(feature) ?? [];
      if (others.length <= commonFeature)
        for (const now of others) shared.set(now, (shared.get(now) ?? 0) + weight);
    }
    const total = (symbol: GraphSymbol) => this.#features.get(symbol)?.total ?? 0;
    return [...shared]
      .filter(([now]) => mayMatch(now))
      .map(([now, weight]) => ({ now, score: weight / (total(old) + total(now)) }))
      .sort((one, other) => other.score - one.score)
      .slice(0, mostCandidates)
      .map(({ now }) => now);
  }
}
