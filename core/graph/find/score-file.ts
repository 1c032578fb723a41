import { sum } from '../sum';
import type { Corpus } from './corpus';
import { countOf, isInName } from './file-index';
import type { Match } from './matches';
import type { Question } from './question';
import { weights } from './weights';

const shortestStem = 4;

/** Grows from 0 towards 1, and is a half at `half`, so that repeating a word adds less each time. */
export const saturate = (count: number, half: number) => count / (count + half);

function raise(numbers: number[], at: number, value: number): void {
  numbers[at] = Math.max(numbers[at] ?? 0, value);
}

/** Scores what a file's path says. A name counts for more the more of it the question covers. */
function scorePath({ file, hits }: Match, { concepts }: Question): number {
  const { name } = file.words;
  const [inName, inFolder] = [concepts.map(() => 0), concepts.map(() => 0)];
  const covered = name.map(() => 0);
  for (const [{ meanings }, hit] of hits) {
    for (const { concept, stem, weight, worth } of meanings) {
      if (hit.inFolder) raise(inFolder, concept, worth);
      if (!hit.inName && (weight < 1 || stem.length < shortestStem)) continue;
      for (const [at, part] of name.entries()) {
        if (hit.inName) {
          raise(inName, concept, worth);
          // A term that is no one part of the name joins several.
          if (part === stem || (!name.includes(stem) && stem.includes(part.slice(0, shortestStem))))
            raise(covered, at, weight);
        } else if (part.startsWith(stem) || part.endsWith(stem)) {
          // Some names join their words with nothing between them, as in `fsevents`.
          raise(inName, concept, worth * weights.withinFileName);
          raise(covered, at, stem.length / part.length);
        }
      }
    }
  }
  const coverage = sum(covered) / (name.length || 1);
  const onlyInFolder = sum(inFolder.filter((_, concept) => !inName[concept]));
  return sum(inName) * (weights.fileName + weights.wholeFileName * coverage) + weights.folder * onlyInFolder;
}

/** Scores a file as a whole, in the manner of BM25: by its text, its definitions' names, its path and its commits. */
export function scoreFile(match: Match, question: Question, { averageLength, commitWords }: Corpus): number {
  const { index, path } = match.file;
  const relativeLength = index.summary.length / averageLength;
  const half = weights.saturation * (1 - weights.lengthShare + weights.lengthShare * relativeLength);
  const halfOfCommits = 1 + (commitWords.totals.get(path) ?? 0) / 20;
  const best = question.concepts.map(() => 0);
  for (const [{ meanings }, { postings = [], commits = 0 }] of match.hits) {
    let [count, named] = [0, 0];
    for (const posting of postings) {
      count += countOf(posting);
      if (isInName(posting)) named++;
    }
    const strength =
      saturate(count, half) +
      weights.names * saturate(named, 1) +
      weights.commits * saturate(commits, halfOfCommits);
    for (const { concept, worth } of meanings) raise(best, concept, worth * strength);
  }
  return sum(best) + scorePath(match, question);
}
