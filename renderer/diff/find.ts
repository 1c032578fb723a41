import { createContext, useEffect, useMemo, useState } from 'react';
import { runAfter } from '../../core/api/idle';
import type { DiffSubject } from '../../core/schemas/diff';
import { type DiffMatch, patternOf } from '../../core/schemas/diff-search';
import { useRead } from '../app/queries';
import type { DiffEntry } from './entry';
import { whitespaceIgnored } from './preferences';
import { areasOf } from './queries';

const typingPauseMs = 150;

/** The match that the person has stepped to. It is a new object at each step, and `key` is its entry's. */
export type CurrentMatch = DiffMatch & { key: string };

/** What the files of a diff are to mark, and to scroll to. */
export const FindContext = createContext<{ pattern: RegExp | null; current: CurrentMatch | null }>({
  pattern: null,
  current: null,
});

/** Searches every file of a diff, and keeps the place among the matches. */
export function useFind(subject: DiffSubject, entries: readonly DiffEntry[]) {
  const [typed, setTyped] = useState('');
  const [text, setText] = useState('');
  const [matchCase, setMatchCase] = useState(false);
  const [current, setCurrent] = useState<CurrentMatch | null>(null);
  /** A new search goes to its first match. One that is only repeated, for another diff or after a save, stays put. */
  const [isNew, setIsNew] = useState(false);
  useEffect(
    () => (typed === text ? undefined : runAfter(typed ? typingPauseMs : 0, () => setText(typed))),
    [typed, text],
  );

  const search = { subject, text, matchCase, ignoreWhitespace: whitespaceIgnored.useValue() };
  const query = useRead('diff.search', search, { enabled: text !== '', dependsOn: areasOf(subject) });
  const found = typed === text ? query.data : undefined;
  const matches = useMemo(() => {
    const byKey = new Map(found?.files.map(({ section, path, matches }) => [`${section}:${path}`, matches]));
    return found
      ? entries.flatMap(({ key }) => byKey.get(key)?.map((match) => ({ ...match, key })) ?? [])
      : [];
  }, [found, entries]);
  const index = useMemo(
    () =>
      matches.findIndex(
        ({ key, line, isOld, column }) =>
          key === current?.key &&
          line === current.line &&
          isOld === current.isOld &&
          column === current.column,
      ),
    [matches, current],
  );
  if (isNew && found) {
    setIsNew(false);
    setCurrent(matches[0] ? { ...matches[0] } : null);
  }

  const pattern = useMemo(() => (text ? patternOf({ text, matchCase }) : null), [text, matchCase]);
  const shown = index < 0 ? null : current;
  return {
    typed,
    matchCase,
    found,
    error: query.error,
    count: matches.length,
    index,
    marks: useMemo(() => ({ pattern, current: shown }), [pattern, shown]),
    change(to: { typed?: string; matchCase?: boolean }) {
      setTyped(to.typed ?? typed);
      setMatchCase(to.matchCase ?? matchCase);
      setIsNew(true);
    },
    step(by: -1 | 1) {
      const next = matches.at(index < 0 && by < 0 ? -1 : (index + by) % matches.length);
      if (next) setCurrent({ ...next });
    },
  };
}

export type Find = ReturnType<typeof useFind>;
