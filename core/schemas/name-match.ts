// Ranks files and symbols by a few typed letters. A lower score is better, and `Infinity` is no match.

/** The score of each kind of match. A name's length is added, so the shortest of a kind comes first. */
const scores = { whole: 0, start: 1000, inside: 2000, place: 3000, scattered: 4000 };

/**
 * Returns a function that scores a name, and the place that has it, such as its folder. Both must be in lower
 * case. The last of the typed words is matched with the name, and the others may be in either.
 */
export function nameScorer(words: readonly string[]): (name: string, place: string) => number {
  const others = words.map((word) => word.toLowerCase());
  const last = others.pop() ?? '';
  // Each step skips to the next letter and never goes back, so the time is linear in the name's length.
  const steps = Array.from(last, (letter) => `\\u{${letter.codePointAt(0)?.toString(16)}}`);
  const scattered = new RegExp(`^${steps.map((letter) => `[^${letter}]*${letter}`).join('')}`, 'u');

  function kindOf(name: string, place: string): number {
    const at = name.indexOf(last);
    const end = at + last.length;
    // Underscores that mark a name as private need not be typed.
    if (at === 0 || (at > 0 && at <= 2 && name[0] === '_' && name[at - 1] === '_'))
      return name.length === end || name[end] === '.' ? scores.whole : scores.start;
    if (at > 0) return scores.inside;
    if (place.includes(last)) return scores.place;
    return scattered.test(name) ? scores.scattered : Infinity;
  }

  return (name, place) => {
    for (const word of others) if (!place.includes(word) && !name.includes(word)) return Infinity;
    return kindOf(name, place) + name.length;
  };
}

/**
 * Returns the indexes below `count` that score lowest, best first, without sorting them all. Scattered letters
 * count only if nothing matches better.
 */
export function bestIndexes(count: number, limit: number, scoreAt: (index: number) => number): number[] {
  const best: { index: number; score: number }[] = [];
  let worst = Infinity;
  for (let index = 0; index < count; index++) {
    const score = scoreAt(index);
    if (score >= worst) continue;
    best.splice(best.findLastIndex((other) => other.score <= score) + 1, 0, { index, score });
    if (best.length > limit) best.pop();
    if (best.length === limit) worst = best.at(-1)?.score ?? worst;
  }
  const close = best.filter(({ score }) => score < scores.scattered);
  return (close.length > 0 ? close : best).map(({ index }) => index);
}
