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

/** Whether a score is that of a name that was typed in full, perhaps without its extension. */
export const isWholeMatch = (score: number) => score < scores.start;

/** The score of a name that lacks the typed word, in a place that has it. */
export const scoreByPlace = (name: string) => scores.place + name.length;

/** Returns a bit for each letter from a to z in a text, or for each of its other characters. */
function bitsOf(text: string, ofLetters: boolean): number {
  let bits = 0;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if ((code >= 97 && code <= 122) === ofLetters) bits |= 1 << (code % 32);
  }
  return bits;
}

/**
 * Prepares many lower-case names for searching. For a typed word, it returns a floor under each name's own score
 * with its penalty. That takes only a few numbers for each name, so most names need never be read.
 */
export function nameFloors(names: readonly string[], penaltyAt: (index: number) => number = () => 0) {
  const numbers = (of: (name: string, index: number) => number) =>
    new Int32Array(names.length).map((_, index) => of(names[index] ?? '', index));
  const letters = numbers((name) => bitsOf(name, true));
  const others = numbers((name) => bitsOf(name, false));
  const bases = numbers((name, index) => name.length + penaltyAt(index));
  // After underscores, a name may start with any word, and may be all of it.
  const firsts = numbers((name) => (name[0] === '_' ? 0 : name.charCodeAt(0)));
  const stemLengths = numbers((name) => (name.includes('.') ? name.indexOf('.') : name.length));
  return (typed: string): Float32Array => {
    const word = typed.toLowerCase();
    const [wantedLetters, wantedOthers, first] = [
      bitsOf(word, true),
      bitsOf(word, false),
      word.charCodeAt(0),
    ];
    const floors = new Float32Array(names.length).fill(Infinity);
    for (let index = 0; index < floors.length; index++) {
      if (wantedLetters & ~(letters[index] ?? 0) || wantedOthers & ~(others[index] ?? 0)) continue;
      let kind = scores.whole;
      if (firsts[index] === first) kind = (stemLengths[index] ?? 0) > word.length ? scores.start : kind;
      else if (firsts[index]) kind = scores.inside;
      floors[index] = kind + (bases[index] ?? 0);
    }
    return floors;
  };
}

/**
 * Returns the indexes below `count` that score lowest, best first, without sorting them all. Scattered letters
 * count only if nothing matches better. One whose floor shows that it cannot be among them is not scored.
 */
export function bestIndexes(
  count: number,
  limit: number,
  scoreAt: (index: number) => number,
  floors?: Float32Array,
): number[] {
  const best: { index: number; score: number }[] = [];
  let worst = Infinity;
  for (let index = 0; index < count; index++) {
    if (floors && (floors[index] ?? 0) >= worst) continue;
    const score = scoreAt(index);
    if (score >= worst) continue;
    best.splice(best.findLastIndex((other) => other.score <= score) + 1, 0, { index, score });
    if (best.length > limit) best.pop();
    if (best.length === limit) worst = best.at(-1)?.score ?? worst;
  }
  const close = best.filter(({ score }) => score < scores.scattered);
  return (close.length > 0 ? close : best).map(({ index }) => index);
}
