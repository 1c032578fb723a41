import type { Corpus, CorpusFile } from './corpus';
import { countOf, definitionStrength, type IndexedPassage, isInName, passageOf } from './file-index';
import type { Question } from './question';
import { type Term, termsOf } from './terms';

export interface RankedPassage {
  file: CorpusFile;
  passage: IndexedPassage;
  score: number;
}

const roleWeights = { product: 1, test: 0.4, example: 0.5, benchmark: 0.4, generated: 0.3 };
const kindWeights = { code: 1, document: 0.6, settings: 0.5 };

export function rank({ files }: Corpus, { concepts, names }: Question) {
  const rarity = new Map<Term, number>();
  for (const { term } of concepts.flatMap(({ wordings }) => wordings)) {
    const count = files.filter(({ index }) => index.postings(term)).length;
    rarity.set(term, Math.log(1 + (files.length + 1) / (count + 0.5)));
  }
  const ranked = files.flatMap((file): RankedPassage[] => {
    const { passages } = file.index.summary;
    const scores = new Float64Array(passages.length);
    const inPath = new Set(termsOf(file.path));
    let shared = 0;
    for (const { wordings, weight } of concepts) {
      for (const wording of wordings) {
        const worth = weight * wording.weight * (rarity.get(wording.term) ?? 0);
        if (inPath.has(wording.term)) shared += worth;
        for (const posting of file.index.postings(wording.term) ?? []) {
          const [at, count] = [passageOf(posting), countOf(posting)];
          scores[at] = (scores[at] ?? 0) + worth * (count / (count + 1) + (isInName(posting) ? 0.5 : 0));
        }
      }
    }
    for (const { definition, weight } of names) {
      for (const posting of file.index.postings(definition) ?? []) {
        const at = passageOf(posting);
        scores[at] = (scores[at] ?? 0) + (3 * weight * countOf(posting)) / definitionStrength.type;
      }
    }
    const best = scores.reduce((most, score) => Math.max(most, score), 0);
    const passage = passages[scores.indexOf(best)];
    const score = (best + shared) * roleWeights[file.role] * kindWeights[file.kind];
    return passage && score > 0 ? [{ file, passage, score }] : [];
  });
  return { ranked: ranked.sort((one, other) => other.score - one.score), rarity };
}
