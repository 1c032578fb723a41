import type { CommitFilter } from '../../core/schemas/history';

export const searchKeys = ['author', 'message', 'path', 'code', 'id', 'after', 'before', 'date'] as const;
type SearchKey = (typeof searchKeys)[number];

const term = new RegExp(`(?:(${searchKeys.join('|')})[:：])?(?:"((?:\\\\"|[^"])*)"?|(\\S*))`, 'gi');
const daysInUnit: Record<string, number> = { d: 1, w: 7, m: 30, y: 365 };

/** The local year, month or day that a date names, or the time since `7d`, `2w`, `3m` or `1y` ago. */
function parsePeriod(text: string, now: Date): { start: number; end?: number } | null {
  const [, amount, unit = ''] = /^(\d{1,4})([dwmy])$/.exec(text) ?? [];
  if (amount) {
    const daysAgo = Number(amount) * (daysInUnit[unit] ?? 1);
    return { start: new Date(now.getFullYear(), now.getMonth(), now.getDate() - daysAgo).getTime() };
  }
  const [, y, m, d] = /^(\d{4})(?:[-/](\d\d?)(?:[-/](\d\d?))?)?[-/]?$/.exec(text) ?? [];
  const [year, month, day] = [Number(y), Number(m ?? 1) - 1, Number(d ?? 1)];
  const start = new Date(year, month, day);
  if (start.getMonth() !== month || start.getDate() !== day) return null;
  const end = d ? new Date(year, month, day + 1) : new Date(year, m ? month + 1 : 12);
  return { start: start.getTime(), end: end.getTime() };
}

/** Parses what is typed in the search field. A key that has no value yet is ignored. */
export function parseSearch(text: string, now = new Date()): { filter: CommitFilter } | { badDate: string } {
  const filter: CommitFilter = {};
  for (const [, prefix, quoted, plain] of text.matchAll(term)) {
    const key = prefix?.toLowerCase() as SearchKey | undefined;
    const value = quoted?.replaceAll('\\"', '"') ?? plain;
    if (!value) continue;
    if (key === 'after' || key === 'before' || key === 'date') {
      const period = parsePeriod(value, now);
      if (!period) return { badDate: value };
      filter[key === 'before' ? 'before' : 'after'] = period.start;
      if (key === 'date' && period.end) filter.before = period.end;
    } else if (key) {
      filter[key === 'path' ? 'pathContains' : key] = value;
    } else {
      filter.words = [...(filter.words ?? []), value];
    }
  }
  return { filter };
}
