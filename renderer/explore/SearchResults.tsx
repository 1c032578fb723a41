import { type UseInfiniteQueryResult, useInfiniteQuery } from '@tanstack/react-query';
import { ChevronDown, ChevronRight, LoaderCircle } from 'lucide-react';
import { type ReactNode, use, useState } from 'react';
import { useTranslation } from 'react-i18next';
import { channels, type Input, type Output } from '../../core/api/table';
import type { FoundCode } from '../../core/schemas/find-code';
import { baseName } from '../../core/schemas/paths';
import { translateMessage } from '../app/language';
import { PausedContext } from '../app/pane-context';
import { useApi } from '../app/window-state';
import { SourceLocation } from '../graph/SourceLocation';
import { PathLabel, visibleName } from '../ui/PathLabel';
import { Empty, Failure, Loading } from '../ui/States';
import { ResultList, type ResultRow } from './ResultList';

type SearchChannel = 'explore.question' | 'explore.text';
type Search<Name extends SearchChannel> = Omit<Input<Name>, 'skip'>;

/** Characters of a line that are shown before its match, so that the match is in view in a narrow list. */
const leadLength = 12;

function usePages<Name extends SearchChannel>(channel: Name, search: Search<Name> & { rev?: string }) {
  const api = useApi();
  return useInfiniteQuery({
    queryKey: [channel, search],
    queryFn: ({ pageParam: skip, signal }) => api(channel, { ...search, skip } as Input<Name>, { signal }),
    initialPageParam: 0,
    getNextPageParam: ({ nextSkip }: Output<Name>) => nextSkip,
    select: ({ pages }) => pages,
    meta: { dependsOn: search.rev ? [] : channels[channel].dependsOn },
    enabled: !use(PausedContext),
  });
}

interface ResultsProps {
  label: string;
  text: string;
  query: UseInfiniteQueryResult<unknown>;
  rows: readonly ResultRow[];
  /** What was not searched. */
  notes: readonly (string | false | undefined)[];
  emptyHint: string;
}

function Results({ label, text, query, rows, notes, emptyHint }: ResultsProps) {
  const { t } = useTranslation(['explore', 'common']);
  // A search that is half typed is often not valid yet, which is no cause for alarm.
  if (query.error?.code === 'invalid_argument')
    return (
      <Empty title={translateMessage(query.error.reason)}>{translateMessage(query.error.nextStep)}</Empty>
    );
  if (query.isError) return <Failure error={query.error} onRetry={() => void query.refetch()} />;
  if (query.isPending) return <Loading label={t('search.running')} />;
  const more: ResultRow = {
    content: (
      <>
        <span className="accent">{t('search.more')}</span>
        {query.isFetchingNextPage && <LoaderCircle className="spinner" />}
      </>
    ),
    run: () => query.fetchNextPage({ cancelRefetch: false }),
  };
  return (
    <>
      {rows.length === 0 ? (
        <Empty title={t('common:nothingMatches')}>{emptyHint}</Empty>
      ) : (
        <ResultList label={label} text={text} rows={query.hasNextPage ? [...rows, more] : rows} />
      )}
      {notes.some(Boolean) && (
        <p className="explore-foot dim small" role="status">
          {notes.filter(Boolean).join(' ')}
        </p>
      )}
    </>
  );
}

export function QuestionResults(search: Search<'explore.question'>) {
  const { t } = useTranslation('explore');
  const query = usePages('explore.question', search);
  const [isToggled, setToggled] = useState<boolean>();
  const found = query.data?.flatMap(({ results }) => results) ?? [];
  const isAside = ({ role }: FoundCode) => role !== undefined;
  const [main, aside] = [found.filter((one) => !isAside(one)), found.filter(isAside)];
  // A best match is never folded away.
  const isOpen = isToggled ?? (found[0] !== undefined && isAside(found[0]));
  const Chevron = isOpen ? ChevronDown : ChevronRight;

  const rowOf = ({ path, symbol, startLine, endLine, snippet }: FoundCode): ResultRow => ({
    place: { path, rev: search.rev, line: startLine, endLine },
    content: (
      <>
        <span className={symbol ? 'mono ellipsis' : 'ellipsis'} title={`${symbol ?? path}\n\n${snippet}`}>
          {visibleName(symbol ?? baseName(path))}
        </span>{' '}
        <SourceLocation path={path} line={startLine} />
      </>
    ),
  });
  const fold: ResultRow = {
    run: () => setToggled(!isOpen),
    content: (
      <>
        <Chevron role="img" aria-label={t(isOpen ? 'open' : 'closed')} />
        {t('search.aside')} <span className="push dim small">{aside.length}</span>
      </>
    ),
  };
  const note = query.data?.[0]?.note;
  return (
    <Results
      label={t('lists.question')}
      text={search.text}
      query={query}
      rows={[...main.map(rowOf), ...(aside.length > 0 ? [fold] : []), ...(isOpen ? aside.map(rowOf) : [])]}
      notes={[note && translateMessage(note)]}
      emptyHint={t('search.questionHint')}
    />
  );
}

function marked(snippet: string, { start, end }: { start: number; end: number }): ReactNode {
  const before = snippet.slice(0, start).trimStart();
  const lead = [...before];
  return (
    <>
      {lead.length > leadLength + 1 ? `…${lead.slice(-leadLength).join('')}` : before}
      {end > start && <mark>{snippet.slice(start, end)}</mark>}
      {snippet.slice(end)}
    </>
  );
}

export function TextResults(search: Search<'explore.text'>) {
  const { t } = useTranslation('explore');
  const query = usePages('explore.text', search);
  const { rev, text, regex } = search;
  const pages = query.data ?? [];
  const matches = pages.flatMap((page) => page.matches);
  const files = Map.groupBy(matches, ({ path }) => path);
  const rows = [...files].flatMap(([path, own]): ResultRow[] => [
    {
      place: { path, rev, line: own[0]?.line },
      content: (
        <>
          <PathLabel path={path} /> <span className="push dim small">{own.length}</span>
        </>
      ),
    },
    ...own.map(({ line, snippet, start }) => ({
      place: { path, rev, line },
      content: (
        <>
          <span className="line-number dim small">{line}</span>{' '}
          <span className="mono ellipsis" title={snippet.trim()}>
            {marked(snippet, { start, end: start + (regex ? 0 : text.length) })}
          </span>
        </>
      ),
    })),
  ]);
  const unsearched = [...new Set(pages.flatMap((page) => page.unsearched.map(({ path }) => path)))];
  return (
    <Results
      label={t('lists.text')}
      text={search.text}
      query={query}
      rows={rows}
      notes={[
        matches.length > 0 &&
          t(query.hasNextPage ? 'search.first' : 'search.count', { count: matches.length }),
        pages.some(({ scanLimited }) => scanLimited) && t('search.timedOut'),
        unsearched.length > 0 && t('search.unsearched', { paths: unsearched.map(visibleName).join(', ') }),
        t('search.withheld'),
      ]}
      emptyHint={t('search.textHint')}
    />
  );
}
