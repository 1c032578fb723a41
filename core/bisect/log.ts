/* Git's log of a bisection has a comment for each mark, including the ends that `git bisect start` was given. */
import { type BisectMarks, verdictSchema } from '../schemas/bisect';

/** Begins a comment in the log, which ends with the bisection however that is ended. */
export const stashNote = '# stashed by GitManager: ';

export function stashesIn(log: string): string[] {
  return log.split('\n').flatMap((line) => (line.startsWith(stashNote) ? line.slice(stashNote.length) : []));
}

/** Returns the latest mark, with the marks and the log as they were before it. It is `null` if only the ends are left. */
export function beforeLastMark(log: string, terms: BisectMarks['terms']) {
  const lines = log.split('\n');
  const marks = lines.flatMap((line, index) => {
    const [, word, rev = ''] = /^# (\S+): \[([0-9a-f]+)\]/.exec(line) ?? [];
    const verdict = verdictSchema.options.find((each) => word === { ...terms, skip: 'skip' }[each]);
    return verdict ? { verdict, rev, index } : [];
  });
  const last = marks.pop();
  const marked = (wanted: string) => marks.flatMap(({ verdict, rev }) => (verdict === wanted ? rev : []));
  const [bad, good, skipped] = [marked('bad').at(-1), marked('good'), marked('skip')];
  const later = lines.slice(last?.index);
  if (!last || !bad || good.length === 0 || later.some((line) => line.startsWith('git bisect start')))
    return null;
  const kept = [...lines.slice(0, last.index), ...later.filter((line) => line.startsWith(stashNote))];
  return {
    mark: { verdict: last.verdict, rev: last.rev },
    marks: { bad, good, skipped },
    log: `${kept.join('\n')}\n`,
  };
}
