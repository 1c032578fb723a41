import { t as translate } from 'i18next';
import { useEffect } from 'react';
import { useTranslation } from 'react-i18next';
import type { Bisection, Verdict } from '../../core/schemas/bisect';
import { createRepositoryStore } from '../app/window-state';
import { visibleName } from '../ui/PathLabel';
import { useBisect } from './actions';

type Mark = Verdict | 'testing' | 'found';

interface Marks {
  marks: ReadonlyMap<string, Mark>;
  range: ReadonlySet<string>;
  /** The terms of the bisection by hand, if one is under way. */
  terms: Bisection['terms'] | undefined;
}

const tones: Record<Mark, string> = { good: 'ok', bad: 'bad', skip: 'dim', testing: 'accent', found: 'bad' };

/** Rows read this and not the query, since History draws many of them as it scrolls. */
export const useMarks = createRepositoryStore<Marks>(() => ({
  marks: new Map(),
  range: new Set(),
  terms: undefined,
}));

/** Returns the word for a verdict: the user's own term, or else ours in their language. */
export function verdictWord(verdict: Verdict, terms: Bisection['terms'] | undefined): string {
  const term = verdict === 'skip' ? undefined : terms?.[verdict];
  return term && term !== verdict ? visibleName(term) : translate(`bisect:${verdict}`);
}

/** Gives History's rows the marks of the search by a command, or else of the bisection by hand. */
export function usePublished(bisection: Bisection | null | undefined): void {
  const run = useBisect((state) => state.run);
  useEffect(() => {
    const marks = new Map<string, Mark>();
    const set = (mark: Mark, ...ids: (string | null | undefined)[]) => {
      for (const id of ids) if (id) marks.set(id, mark);
    };
    if (bisection) {
      set('skip', ...bisection.skipped);
      set('good', ...bisection.good);
      set('bad', bisection.bad);
      set('found', bisection.found?.id);
      if (bisection.stage === 'testing' && !run) set('testing', bisection.current?.id);
    }
    for (const { verdict, commit } of run?.progress?.steps ?? []) set(verdict, commit);
    if (run?.result) set('found', run.result.commit);
    else set('testing', run?.progress?.testing.id);
    const range = new Set(run?.result?.candidates.map(({ id }) => id) ?? run?.range ?? bisection?.candidates);
    useMarks.setState({ marks, range, terms: bisection?.terms });
  }, [bisection, run]);
}

function Tag({ mark }: { mark: Mark }) {
  const { t } = useTranslation('bisect');
  const terms = useMarks((state) => state.terms);
  const isVerdict = mark === 'good' || mark === 'bad';
  return (
    <span className={`tag ${tones[mark]}`}>
      {isVerdict
        ? verdictWord(mark, terms)
        : t(`mark.${mark}`, { term: verdictWord('bad', terms).toLowerCase() })}
    </span>
  );
}

function RangeBar() {
  const { t } = useTranslation('bisect');
  return <span className="bisect-range" role="img" aria-label={t('mark.candidate')} />;
}

/** In a row of History: what has been said of the commit, and whether it may be the first bad one. */
export function RowMark({ id }: { id: string }) {
  const mark = useMarks(({ marks }) => marks.get(id));
  const isCandidate = useMarks(({ range }) => range.has(id));
  return (
    <>
      {isCandidate && <RangeBar />}
      {mark && <Tag mark={mark} />}
    </>
  );
}
