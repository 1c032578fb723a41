import { useEffect, useRef, useState } from 'react';
import type { Match } from '../../core/api/history';
import { runAfter } from '../../core/api/idle';
import type { CommitFilter } from '../../core/schemas/history';
import { Refusal } from '../../core/schemas/refusal';
import { useApi } from '../app/window-state';

const typingPauseMs = 150;
const redrawMs = 100;

interface Search {
  /** What the matches were found for. It lags behind typing, so that the list does not blink. */
  question: string;
  matches: readonly Match[];
  state: 'running' | 'done' | 'stopped' | Refusal;
  /** Commits whose code could not be searched. */
  unreadable?: readonly string[];
}

/** Searches as the filter changes, and again when `version` does. Matches show as Git finds them. */
export function useSearch(rev: string | null, filter: CommitFilter, version: string) {
  const api = useApi();
  // A filter is a new object at each render; as text it changes only when its meaning does.
  const question = JSON.stringify({ rev, filter });
  const [search, setSearch] = useState<Search>({ question: '', matches: [], state: 'running' });
  const [attempt, setAttempt] = useState(0);
  const stop = useRef(() => {});

  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    const found: Match[] = [];
    let unreadable: string[] = [];
    let timer: number | undefined;
    const cancelStart = runAfter(typingPauseMs, start);

    function publish(state: Search['state']) {
      if (signal.aborted) return;
      const matches = [...found];
      // When a search is repeated, its earlier matches stay until it has caught up with them.
      setSearch((last) =>
        last.question === question && state === 'running' && last.matches.length >= matches.length
          ? { ...last, state }
          : { question, matches, state, unreadable },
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
        { rev, filter },
        { signal, onProgress: (matches) => found.push(...matches) },
      ).then(
        (result) => {
          unreadable = result.unreadable;
          end('done');
        },
        (error) => end(Refusal.from(error)),
      );
    }

    stop.current = () => end('stopped');
    return () => end();
  }, [api, question, version, attempt]);

  return {
    ...search,
    state: search.question === question ? search.state : 'running',
    stop: () => stop.current(),
    retry: () => setAttempt(attempt + 1),
  };
}
