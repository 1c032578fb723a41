import { sum } from '../sum';
import type { Corpus, CorpusFile } from './corpus';
import type { RankedPassage } from './score-passages';
import { TermTable } from './term-table';
import { weights } from './weights';

/** Only the best tests and documents add to the score of other files. */
const mostSources = 5;

const isProductCode = ({ role, kind }: CorpusFile) => role === 'product' && kind === 'code';
const subjectOf = ({ words }: CorpusFile) =>
  words.name.filter((word) => word !== 'test' && word !== 'spec').join();

/** A test is about the file that it is named after, or else about those that the graph says it imports. */
function scoresFromTests(ranked: readonly RankedPassage[], { importsOf }: Corpus): [string, number][] {
  const tests = ranked.filter(({ file }) => file.role === 'test').slice(0, mostSources);
  const bySubject = Map.groupBy(ranked.map(({ file }) => file).filter(isProductCode), subjectOf);
  return tests.flatMap(({ file, score }) => {
    const namesakes = bySubject.get(subjectOf(file))?.map(({ path }) => path) ?? [];
    const imported = namesakes.length === 1 ? namesakes : importsOf(file.path);
    const both = namesakes.filter((path) => imported.includes(path));
    const tested = [both, namesakes].find(({ length }) => length > 0) ?? imported;
    return tested.map((path): [string, number] => [
      path,
      (weights.fromTest * score) / Math.sqrt(tested.length),
    ]);
  });
}

/** A passage of a document is about the files that define the names in it. */
function scoresFromDocuments(ranked: readonly RankedPassage[], { files }: Corpus): [string, number][] {
  const documents = ranked.filter(({ passage }) => passage.mentions?.length).slice(0, mostSources);
  if (documents.length === 0) return [];
  const definers = new Map(
    documents.flatMap(({ passage }) => passage.mentions ?? []).map((term) => [term, [] as string[]]),
  );
  const table = new TermTable(definers);
  for (const file of files)
    if (isProductCode(file)) file.index.forEach(table, (paths) => paths.push(file.path));
  return documents.flatMap(({ passage: { mentions = [] }, score }) => {
    const shares = new Map<string, number>();
    for (const paths of mentions.map((term) => definers.get(term) ?? []))
      for (const path of paths) shares.set(path, (shares.get(path) ?? 0) + 1 / paths.length);
    const worth = (weights.fromDocument * score) / (sum(shares.values()) + 0.5);
    return Array.from(shares, ([path, share]): [string, number] => [path, worth * share]);
  });
}

/**
 * Tests and documents often say in plain words what code does. This returns what the best of them add to the
 * score of the code that they are about. `ranked` is in order.
 */
export function findRelatedScores(
  ranked: readonly RankedPassage[],
  corpus: Corpus,
): (path: string) => number {
  const most = (scores: [string, number][]) => new Map(scores.sort((one, other) => one[1] - other[1]));
  const [byTests, byDocuments] = [
    most(scoresFromTests(ranked, corpus)),
    most(scoresFromDocuments(ranked, corpus)),
  ];
  return (path) => (byTests.get(path) ?? 0) + (byDocuments.get(path) ?? 0);
}
