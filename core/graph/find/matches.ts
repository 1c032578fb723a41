import type { Corpus, CorpusFile } from './corpus';
import { factorOf } from './file-factor';
import type { Question } from './question';
import { TermTable } from './term-table';
import type { Term } from './terms';

/** A term that a question looks for. */
export interface QuestionTerm {
  term: Term;
  /** The number of files whose text has it. */
  files: number;
  /** It grows as fewer files have the term. */
  rarity: number;
  /** What having it is worth at a first glance. */
  worth: number;
  /** The question's concepts that it stands for, by position, and what it is worth as each. */
  meanings: { concept: number; stem: string; weight: number; worth: number }[];
}

/** Where one file has one term. */
interface Hit {
  postings?: Int32Array;
  inName?: true;
  inFolder?: true;
  /** The number of the file's commits whose subject has the term. */
  commits?: number;
}

export interface Match {
  file: CorpusFile;
  hits: Map<QuestionTerm, Hit>;
}

export interface Matches {
  matches: Match[];
  /** The number of files that match, which can be more than are kept. */
  matching: number;
  sought: ReadonlyMap<Term, QuestionTerm>;
  /** What the question's concepts are worth together. Scores are shares of it. */
  total: number;
}

const mostMatches = 500;

export function rarityAmong(files: number, count: number): number {
  return Math.log(1 + (files + 1) / (count + 0.5));
}

/** Works out what each term is worth, once its files are counted, and returns the worth of the whole question. */
function weighTerms(
  sought: ReadonlyMap<Term, QuestionTerm>,
  { concepts, names }: Question,
  files: number,
): number {
  for (const one of sought.values()) one.rarity = rarityAmong(files, one.files);
  let total = 0;
  for (const [concept, { wordings, weight, isGuess }] of concepts.entries()) {
    // A word that may mean the same is worth no more than the question's own, however rare it is.
    const most = sought.get(wordings[0]?.term ?? 0)?.rarity ?? 0;
    let best = 0;
    for (const wording of wordings) {
      const one = sought.get(wording.term);
      if (!one) continue;
      const worth = weight * wording.weight * Math.min(most, one.rarity);
      one.meanings.push({ concept, stem: wording.stem, weight: wording.weight, worth });
      one.worth = Math.max(one.worth, worth * wording.weight);
      if (one.files > 0 && !isGuess) best = Math.max(best, worth);
    }
    total += best;
  }
  for (const { definition, weight } of names) {
    const one = sought.get(definition);
    if (one) one.worth = weight * total;
  }
  return total || 1;
}

/** Finds the files that have any term of a question. Of very many, it keeps those that have the most. */
export function findMatches({ files, commitWords }: Corpus, question: Question): Matches {
  const terms = [
    ...question.concepts.flatMap(({ wordings }) => wordings.map(({ term }) => term)),
    ...question.names.flatMap(({ definition, spelling }) => [definition, spelling]),
  ];
  const sought = new Map(
    terms.map((term): [Term, QuestionTerm] => [term, { term, files: 0, rarity: 0, worth: 0, meanings: [] }]),
  );
  const table = new TermTable(sought);
  const inCommits = Map.groupBy(
    [...sought.values()].flatMap((one) =>
      Array.from(commitWords.counts.get(one.term) ?? [], ([path, commits]) => ({ one, path, commits })),
    ),
    ({ path }) => path,
  );

  function hitsIn({ index, words, path }: CorpusFile): Match['hits'] {
    const hits: Match['hits'] = new Map();
    const note = (one: QuestionTerm | undefined, hit: Hit) =>
      one && hits.set(one, { ...hits.get(one), ...hit });
    index.forEach(table, (one, position) => note(one, { postings: index.postingsAt(position) }));
    for (const term of words.nameTerms) note(table.get(term), { inName: true });
    for (const term of words.folderTerms) note(table.get(term), { inFolder: true });
    for (const { one, commits } of inCommits.get(path) ?? []) note(one, { commits });
    return hits;
  }

  // This loop runs for every file, so it fills one list, in which each file's terms end at its `ends`.
  const inTexts: QuestionTerm[] = [];
  const count = (one: QuestionTerm) => {
    one.files++;
    inTexts.push(one);
  };
  const ends = files.map(({ index }) => {
    index.forEach(table, count);
    return inTexts.length;
  });
  const total = weighTerms(sought, question, files.length);
  const rough: { file: CorpusFile; worth: number }[] = [];
  for (const [at, file] of files.entries()) {
    let worth = 0;
    for (let hit = ends[at - 1] ?? 0; hit < (ends[at] ?? 0); hit++) worth += inTexts[hit]?.worth ?? 0;
    for (const term of file.words.nameTerms) worth += 2 * (table.get(term)?.worth ?? 0);
    for (const term of file.words.folderTerms) worth += (table.get(term)?.worth ?? 0) / 2;
    for (const { one } of inCommits.get(file.path) ?? []) worth += one.worth / 4;
    if (worth > 0) rough.push({ file, worth: worth * factorOf(file, question) });
  }
  const kept = rough.sort((one, other) => other.worth - one.worth).slice(0, mostMatches);
  return {
    matches: kept.map(({ file }) => ({ file, hits: hitsIn(file) })),
    matching: rough.length,
    sought,
    total,
  };
}
