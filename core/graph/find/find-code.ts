import { decodeAs } from '../../reader/decode';
import { sha256Of } from '../../reader/file-bytes';
import { loadPolicy } from '../../reader/policy/policy';
import { citeText, type TextFile, textFileOf, toTextFile } from '../../reader/read-text';
import type { FindCodeResult } from '../../schemas/find-code';
import { joinMessages, type Message, msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import { firstFew } from '../../schemas/text';
import { changedMeanwhile, retryIfStale } from '../index/stale';
import { roleField } from '../queries/roles';
import type { QueryContext } from '../query';
import { type Corpus, type CorpusFile, corpusCacheOf, mostFiles, type Scope } from './corpus';
import { excerptOf } from './excerpt';
import { type Question, readQuestion } from './question';
import { mostResults, rank } from './rank';

const resultsPerPage = 10;

const namedUnsearched = 5;

/** Opens the files of a page under the policy as it is now. One that it has come to withhold is `undefined`. */
async function openFiles(
  { repository, signal }: QueryContext,
  rev: string | undefined,
  corpus: Corpus,
  files: CorpusFile[],
) {
  const [policy, bytes] = await Promise.all([
    loadPolicy(repository, [rev], signal),
    corpus.read(files.map(({ path }) => path)),
  ]);
  const opened = new Map<string, TextFile | undefined>();
  for (const [at, { path, index }] of files.entries()) {
    const [source, found] = [{ path, rev }, bytes[at]];
    if (found?.kind !== 'bytes') throw changedMeanwhile(path);
    const verdict = await policy.judge(source, found);
    if (verdict.kind !== 'text') opened.set(path, undefined);
    else if (index.summary.hasSecrets || verdict.unsure) opened.set(path, toTextFile(source, verdict));
    else {
      const { encoding, unsure } = verdict;
      const text = decodeAs(found.bytes, encoding);
      opened.set(
        path,
        textFileOf({ ...source, sha256: sha256Of(found.bytes), encoding, unsure }, text, text),
      );
    }
  }
  return opened;
}

function notesOn({ unsearched, beyondLimit }: Corpus): Message[] {
  const notes: Message[] = [];
  if (beyondLimit > 0)
    notes.push(
      msg`Files not searched, since a question reads at most ${mostFiles}: ${beyondLimit}. Give a directory to reach them.`,
    );
  const paths = firstFew(unsearched, namedUnsearched).join(', ');
  if (unsearched.length > 0)
    notes.push(
      msg`Files not searched, since they are over 1 MB or cannot be read: ${unsearched.length} (${paths}).`,
    );
  return notes;
}

async function findPage(
  context: QueryContext,
  scope: Scope,
  question: Question,
  skip: number,
  leftOut: readonly string[] = [],
): Promise<FindCodeResult> {
  const corpus = await corpusCacheOf(context.repository).load(context, scope, leftOut);
  const { ranked, sought, matching } = rank(corpus, question);
  const page = ranked.slice(skip, skip + resultsPerPage);
  const opened = await openFiles(context, scope.commit, corpus, [...new Set(page.map(({ file }) => file))]);
  const withheld = [...opened].flatMap(([path, text]) => (text ? [] : path));
  if (withheld.length > 0) return findPage(context, scope, question, skip, [...leftOut, ...withheld]);
  const results = page.flatMap(({ file: { path, role }, passage }) => {
    const text = opened.get(path);
    if (!text) return [];
    const excerpt = excerptOf(text.lines, passage, question, sought);
    return {
      path,
      ...excerpt,
      symbol: passage.symbol ?? null,
      ...roleField(role === 'product' && passage.isTest ? 'test' : role),
      citation: citeText(context.repository, text, excerpt.startLine, excerpt.endLine),
    };
  });
  const nextSkip = ranked.length > skip + resultsPerPage ? skip + resultsPerPage : null;
  const notes = notesOn(corpus);
  if (nextSkip === null && matching > mostResults)
    notes.unshift(
      msg`Only the best ${mostResults} of ${matching} matching files are listed. Ask more exactly, or give a directory.`,
    );
  return { results, nextSkip, ...(notes.length > 0 && { note: joinMessages(notes, ' ') }) };
}

/** Finds the passages that best answer a question, among the files that tools may read. */
export async function findCode(
  context: QueryContext,
  { question: text, skip, ...scope }: Scope & { question: string; skip: number },
): Promise<FindCodeResult> {
  const question = readQuestion(text);
  if (question.concepts.length === 0) {
    throw new Refusal(
      'invalid_argument',
      msg`The question names nothing to search for.`,
      msg`Say what the code does, or give a name from it.`,
    );
  }
  return retryIfStale(() => findPage(context, scope, question, skip));
}
