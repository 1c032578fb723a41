import { useEffect, useRef, useState } from 'react';
import type { Match, SearchedSymbol } from '../../core/api/history';
import { runAfter } from '../../core/api/idle';
import type { CommitFilter } from '../../core/schemas/history';
import type { Message } from '../../core/schemas/message';
import { Refusal } from '../../core/schemas/refusal';
import { useApi } from '../app/window-state';

const typingPauseMs = 150;
const redrawMs = 100;

interface Search {
  /**
   * Identifies the search that these matches belong to. It lags behind typing, so that the list does not
   * flicker.
   */
  searchKey: string;
  matches: readonly Match[];
  state: 'running' | 'done' | 'stopped' | Refusal;
  /** Commits whose code could not be searched. */
  unreadable?: readonly string[];
  /** Why a function's history may be longer. */
  notes?: readonly Message[];
}

/** Searches as the filter changes, and again when `version` does. Matches show as Git finds them. */
export function useSearch(
  rev: string | null,
  filter: CommitFilter,
  symbol: SearchedSymbol | null,
  version: string,
) {
  const api = useApi();
  // A filter is a new object at each render; as text it changes only when its meaning does.
  const searchKey = JSON.stringify({ rev, filter, symbol });
  const [search, setSearch] = useState<Search>({ searchKey: '', matches: [], state: 'running' });
  const [attempt, setAttempt] = useState(0);
  const stop = useRef(() => {});

  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    const found: Match[] = [];
    let leftOut: Pick<Search, 'unreadable' | 'notes'> = {};
    let timer: number | undefined;
    const cancelStart = runAfter(typingPauseMs, start);

    function publish(state: Search['state']) {
      if (signal.aborted) return;
      const matches = [...found];
      // When a search is repeated, its earlier matches stay until it has caught up with them.
      setSearch((last) =>
        last.searchKey === searchKey && state === 'running' && last.matches.length >= matches.length
          ? { ...last, state }
          : { searchKey, matches, state, ...leftOut },
      );
    }

    function end(state?: Search['state']) {
      if (state) publish(state);
      cancelStart();
      clearInterval(timer);
      controller.abort();
    }

    function start() {
      timer = window.setInterval(publish, redrawMs, 'running');
      api(
        'history.search',
        { rev, filter, symbol },
        { signal, onProgress: (matches) => found.push(...matches) },
      ).then(
        (result) => {
          leftOut = result;
          end('done');
        },
        (error) => end(Refusal.from(error)),
      );
    }

    stop.current = () => end('stopped');
    return () => end();
  }, [api, searchKey, version, attempt]);

  return {
    ...search,
    state: search.searchKey === searchKey ? search.state : 'running',
    stop: () => stop.current(),
    retry: () => setAttempt(attempt + 1),
  };
}
