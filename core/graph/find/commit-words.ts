import { listRecentCommits, readSubjects } from '../../git/commands/recent-subjects';
import type { Repository } from '../../git/repository';
import { maskProse } from '../../reader/masking/prose';
import type { IndexStore } from '../index/store';
import { indexVersion, searchableText } from './file-index';
import { type Term, termsOf } from './terms';

/** What the subjects of commits say about files. */
export interface CommitWords {
  /** For each term, the number of each file's commits whose subject has it. */
  counts: Map<Term, Map<string, number>>;
  /** The number of each file's commits. */
  totals: Map<string, number>;
}

type StoredCommits = Record<string, { terms: Term[]; paths: string[] }>;

export const commitWordsKey = `commits ${indexVersion}`;
const mostCommits = 1000;
/** The subject of a wider commit says little about any one of its files. */
const mostPaths = 6;

/** Reads the masked subjects of the latest commits up to `tip`. Git is asked only about those that are not stored. */
export async function loadCommitWords(
  repository: Repository,
  store: Pick<IndexStore, 'readJson' | 'writeJson'>,
  tip: string,
  signal: AbortSignal,
): Promise<CommitWords> {
  const ids = await listRecentCommits(repository, tip, mostCommits, signal);
  const known = store.readJson<StoredCommits>(commitWordsKey) ?? {};
  const fresh = await readSubjects(
    repository,
    ids.filter((id) => !known[id]),
    signal,
  );
  for (const { id, subject, paths } of fresh) {
    const terms = () => [...new Set(termsOf(searchableText(maskProse(subject))))];
    known[id] = paths.length > mostPaths ? { terms: [], paths: [] } : { terms: terms(), paths };
  }
  if (fresh.length > 0) store.writeJson(commitWordsKey, Object.fromEntries(ids.map((id) => [id, known[id]])));

  const words: CommitWords = { counts: new Map(), totals: new Map() };
  for (const { terms, paths } of ids.flatMap((id) => known[id] ?? [])) {
    const count = (counts: Map<string, number>) => {
      for (const path of paths) counts.set(path, (counts.get(path) ?? 0) + 1);
      return counts;
    };
    count(words.totals);
    for (const term of terms) words.counts.set(term, count(words.counts.get(term) ?? new Map()));
  }
  return words;
}
