import { sum } from '../sum';
import type { Corpus } from './corpus';
import { factorOf } from './file-factor';
import { findMatches } from './matches';
import type { Question } from './question';
import { findRelatedScores } from './related-scores';
import { scoreFile } from './score-file';
import { findDefinitions, type RankedPassage, scorePassages } from './score-passages';
import { weights } from './weights';

/** Only the files that score best as a whole have their passages scored. */
export const mostResults = 100;

const bestFirst = (one: { score: number }, other: { score: number }) => other.score - one.score;

/** Ranks the best passage of each file that matches, or all that match if the corpus is one file. */
export function rank(corpus: Corpus, question: Question) {
  const found = findMatches(corpus, question);
  const { matches, matching, sought, total } = found;
  const candidates = matches
    .map((match) => {
      const definitions = findDefinitions(match, question, found, corpus.files.length);
      const own =
        scoreFile(match, question, corpus) / total +
        weights.definition * sum(definitions.map(({ score }) => score));
      return { match, definitions, own, score: own * factorOf(match.file, question) };
    })
    .sort(bestFirst)
    .slice(0, mostResults);
  const passages = candidates
    .flatMap(({ match, definitions, own }): RankedPassage[] =>
      scorePassages(match, definitions, total)
        .filter(({ score }, at) => at === 0 || (corpus.files.length === 1 && score > 0))
        .map(({ passage, score }) => ({ file: match.file, passage, score: own + weights.passage * score })),
    )
    .sort(bestFirst);
  const relatedScoreOf = findRelatedScores(passages, corpus);
  const ranked = passages
    .map((one) => ({
      ...one,
      score: (one.score + relatedScoreOf(one.file.path)) * factorOf(one.file, question),
    }))
    .sort(bestFirst);
  return { ranked, sought, matching };
}
