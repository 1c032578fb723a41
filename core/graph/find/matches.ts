import type { Corpus, CorpusFile } from './corpus';
import { TermTable } from './file-index';
import type { Question } from './question';
import type { Term } from './terms';

/** A term that a question looks for. */
export interface Sought {
  term: Term;
  /** The number of files whose text has it. */
  files: number;
  /** It grows as fewer files have the term. */
  rarity: number;
  /** The question's concepts that it stands for, by position, and what it is worth as each. */
  meanings: { concept: number; stem: string; weight: number; worth: number }[];
}

/** Where one file has one term. */
export interface Hit {
  postings?: Int32Array;
  inName?: true;
  inFolder?: true;
  /** The number of the file's commits whose subject has the term. */
  commits?: number;
}

export interface Match {
  file: CorpusFile;
  hits: Map<Sought, Hit>;
}

export interface Matches {
  matches: Match[];
  sought: ReadonlyMap<Term, Sought>;
  /** What the question's concepts are worth together. Scores are shares of it. */
  total: number;
}

export function rarityAmong(files: number, count: number): number {
  return Math.log(1 + (files + 1) / (count + 0.5));
}

/** Finds the files that have any term of a question, and works out what each term is worth. */
export function findMatches({ files, commitWords }: Corpus, { concepts, names }: Question): Matches {
  const terms = [
    ...concepts.flatMap(({ wordings }) => wordings.map(({ term }) => term)),
    ...names.flatMap(({ definition, spelling }) => [definition, spelling]),
  ];
  const sought = new Map(
    terms.map((term): [Term, Sought] => [term, { term, files: 0, rarity: 0, meanings: [] }]),
  );
  const table = new TermTable(sought);
  const inCommits = Map.groupBy(
    [...sought.values()].flatMap((one) =>
      Array.from(commitWords.counts.get(one.term) ?? [], ([path, commits]) => ({ one, path, commits })),
    ),
    ({ path }) => path,
  );
  const matches: Match[] = [];
  for (const file of files) {
    const hits = new Map<Sought, Hit>();
    const note = (one: Sought | undefined, hit: Hit) =>
      one && hits.set(one, Object.assign(hits.get(one) ?? hit, hit));
    file.index.forEach(table, (one, postings) => {
      one.files++;
      hits.set(one, { postings });
    });
    for (const term of file.words.nameTerms) note(table.get(term), { inName: true });
    for (const term of file.words.folderTerms) note(table.get(term), { inFolder: true });
    for (const { one, commits } of inCommits.get(file.path) ?? []) note(one, { commits });
    if (hits.size > 0) matches.push({ file, hits });
  }

  for (const one of sought.values()) one.rarity = rarityAmong(files.length, one.files);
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
      if (one.files > 0 && !isGuess) best = Math.max(best, worth);
    }
    total += best;
  }
  return { matches, sought, total: total || 1 };
}
