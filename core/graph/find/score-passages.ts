import { sum } from '../sum';
import type { CorpusFile } from './corpus';
import { countOf, definitionStrength, type IndexedPassage, isInName, passageOf } from './file-index';
import { type Match, type Matches, rarityAmong } from './matches';
import type { Question } from './question';
import { saturate } from './score-file';
import { weights } from './weights';

interface ScoredPassage {
  passage: IndexedPassage;
  score: number;
}

export interface RankedPassage extends ScoredPassage {
  file: CorpusFile;
}

/** Returns the passages of a file that define a name of the question, each with how much that counts. */
export function findDefinitions(
  { file, hits }: Match,
  { names }: Question,
  { sought }: Matches,
  files: number,
) {
  return names.flatMap(({ definition, spelling, weight }) =>
    [definition, spelling].flatMap((term) => {
      const one = sought.get(term);
      const postings = one && hits.get(one)?.postings;
      if (!postings) return [];
      // A name that many files define does not point to any of them.
      const worth = (weight * one.rarity) / rarityAmong(files, 1) / 2 / Math.sqrt(names.length);
      const places = Array.from(postings, (posting) => {
        const isOwnTest = file.role === 'product' && file.index.passages[passageOf(posting)]?.isTest;
        const strength = (countOf(posting) / definitionStrength.type) * (isOwnTest ? weights.test : 1);
        return { at: passageOf(posting), score: worth * strength };
      });
      return places.reduce((best, place) => (place.score > best.score ? place : best));
    }),
  );
}

/** Scores each passage of a file by how much of the question it says in one place. The best comes first. */
export function scorePassages(
  { file, hits }: Match,
  definitions: ReturnType<typeof findDefinitions>,
  total: number,
): ScoredPassage[] {
  const { passages } = file.index;
  const byConcept = passages.map((): number[] | undefined => undefined);
  for (const [{ meanings }, { postings = [] }] of hits) {
    for (const posting of meanings.length > 0 ? postings : []) {
      const at = passageOf(posting);
      const { length = 0, nameLength = 0 } = passages[at] ?? {};
      const inName = isInName(posting) ? weights.passageName / Math.sqrt(nameLength || 1) : 0;
      const inText = saturate(countOf(posting), 0.5 + length / weights.passageLength);
      const best = byConcept[at] ?? [];
      byConcept[at] = best;
      for (const { concept, worth, weight } of meanings) {
        const strength = inText + inName * (weight < weights.translated ? weights.relatedInName : 1);
        best[concept] = Math.max(best[concept] ?? 0, worth * strength);
      }
    }
  }
  const scored = passages.map((passage, at) => {
    const isOwnTest = passage.isTest && file.role === 'product';
    const said = sum(byConcept[at]?.filter(Boolean) ?? []) / total;
    return { passage, score: said * (isOwnTest ? weights.ownTest : 1) };
  });
  for (const { at, score } of definitions) {
    const defining = scored[at];
    if (defining) defining.score += score * weights.definingPassage;
  }
  return scored.sort((one, other) => other.score - one.score);
}
