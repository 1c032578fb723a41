import {
  type ChangedSymbol,
  type ChangeReview,
  type CodeLocation,
  fullName,
  type Risk,
} from '../../core/schemas/graph';
import { english } from '../../core/schemas/message';

export type ReviewRow = { key: string } & (
  | { kind: 'risk'; risk: Risk; opens: boolean }
  | { kind: 'symbol'; symbol: ChangedSymbol; opens: boolean }
  | {
      kind: 'caller' | 'test';
      place: CodeLocation;
      label: string;
      isPossible?: boolean;
      isNotUpdated?: boolean;
    }
  | { kind: 'more'; amount: number }
);

function withRest(key: string, rows: ReviewRow[], total: number): ReviewRow[] {
  return total > rows.length ? [...rows, { key, kind: 'more', amount: total - rows.length }] : rows;
}

function callerRows(
  key: string,
  sites: readonly (Risk['sites'][number] & { updated?: boolean })[],
  marksNotUpdated = false,
) {
  return sites.map(
    (site, index): ReviewRow => ({
      key: `${key}\ncaller ${index}`,
      kind: 'caller',
      place: site,
      label: fullName({ name: site.symbol, container: site.container }),
      isPossible: site.confidence === 'possible',
      isNotUpdated: marksNotUpdated && !site.updated,
    }),
  );
}

/**
 * Lists serious risks and then symbols, each followed by its callers and tests if it is expanded. A missing
 * test is shown in the symbol's own row.
 */
export function reviewRows({ risks, symbols }: ChangeReview, open: ReadonlySet<string>): ReviewRow[] {
  const ofRisk = (risk: Risk): ReviewRow[] => {
    const key = `${english(risk.message)} ${risk.path}:${risk.line}`;
    const inside = open.has(key) ? withRest(`${key}\nmore`, callerRows(key, risk.sites), risk.siteCount) : [];
    return [{ key, kind: 'risk', risk, opens: risk.siteCount > 1 }, ...inside];
  };
  const ofSymbol = (symbol: ChangedSymbol): ReviewRow[] => {
    const { change, path, line, name, callers, tests, callerCount, testCount } = symbol;
    const key = `${change} ${name} ${path}:${line}`;
    const row: ReviewRow = { key, kind: 'symbol', symbol, opens: callerCount + testCount > 0 };
    if (!open.has(key)) return [row];
    const testRows = tests.map(
      (place, index): ReviewRow => ({ key: `${key}\ntest ${index}`, kind: 'test', place, label: place.path }),
    );
    return [
      row,
      ...withRest(`${key}\nmore callers`, callerRows(key, callers, change === 'signature'), callerCount),
      ...withRest(`${key}\nmore tests`, testRows, testCount),
    ];
  };
  return [...risks.filter(({ kind }) => kind !== 'untested').flatMap(ofRisk), ...symbols.flatMap(ofSymbol)];
}
