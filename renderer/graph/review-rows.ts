import { t } from 'i18next';
import {
  type ChangedSymbol,
  type ChangeReview,
  type CodeLocation,
  fullName,
  type OtherRole,
  type Risk,
} from '../../core/schemas/graph';
import { english } from '../../core/schemas/message';
import { shortestUniquePaths } from '../../core/schemas/unique-paths';
import { translateMessage } from '../app/language';
import { describeGaps, summariseGaps } from './not-checked';

export type ReviewRow = { key: string } & (
  | { kind: 'risk'; risk: Risk; opens: boolean }
  | {
      kind: 'symbol';
      symbol: ChangedSymbol;
      opens: boolean /** Its file, if a symbol in another has the same name. */;
      file?: string | undefined;
    }
  | {
      kind: 'caller' | 'test';
      place: CodeLocation;
      label: string;
      /** What the caller is for, if it is not product code. */
      role?: OtherRole | undefined;
      isPossible?: boolean;
      isNotUpdated?: boolean;
    }
  | { kind: 'formatting'; count: number; opens: true }
  | { kind: 'note'; text: string }
  | { kind: 'notChecked'; text: string; opens: true }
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
      role: site.role,
      label: fullName({ name: site.symbol, container: site.container }),
      isPossible: site.confidence === 'possible',
      isNotUpdated: marksNotUpdated && !site.updated,
    }),
  );
}

/** Says what is not known about a symbol's callers and tests, and why. */
export function unknownsOf({ change, unresolvedCount, unreadFiles, whyUnknown }: ChangedSymbol): string[] {
  return [
    ...(unresolvedCount ? [t('graph:review.unresolved', { count: unresolvedCount })] : []),
    ...(unreadFiles ? [t('graph:review.unread', { count: unreadFiles })] : []),
    ...(whyUnknown && change !== 'removed' ? [translateMessage(whyUnknown)] : []),
  ];
}

/** For each symbol whose name is also that of one in another file, the shortest end of its path that is unique. */
function filesOfNamesakes(symbols: readonly ChangedSymbol[]): Map<ChangedSymbol, string | undefined> {
  const files = new Map<ChangedSymbol, string | undefined>();
  for (const namesakes of Map.groupBy(symbols, fullName).values()) {
    const shortest = shortestUniquePaths(namesakes.map(({ path }) => path));
    if (shortest.size > 1) for (const symbol of namesakes) files.set(symbol, shortest.get(symbol.path));
  }
  return files;
}

function symbolRows(symbol: ChangedSymbol, open: ReadonlySet<string>, file: string | undefined): ReviewRow[] {
  const { change, path, line, name, callers, tests, callerCount, otherCallerCount = 0, followers } = symbol;
  const key = `${change} ${name} ${path}:${line}`;
  const notes = [
    ...(followers ? [t('graph:review.followers', { count: followers })] : []),
    ...unknownsOf(symbol),
  ];
  const [allCallers, allTests] = [
    callerCount + otherCallerCount,
    change === 'removed' ? 0 : symbol.testCount,
  ];
  const row: ReviewRow = {
    key,
    kind: 'symbol',
    symbol,
    file,
    opens: allCallers + allTests + notes.length > 0,
  };
  if (!open.has(key)) return [row];
  const testRows = tests.map(
    (place, index): ReviewRow => ({
      key: `${key}\ntest ${index}`,
      kind: 'test',
      place,
      label: place.name ?? place.path,
      isPossible: place.confidence === 'possible',
    }),
  );
  return [
    row,
    ...notes.map((text): ReviewRow => ({ key: `${key}\n${text}`, kind: 'note', text })),
    ...withRest(`${key}\nmore callers`, callerRows(key, callers, change === 'signature'), allCallers),
    ...withRest(`${key}\nmore tests`, testRows, allTests),
  ];
}

/**
 * Lists serious risks, then symbols, then one row for all formatting, and last what was not checked. An expanded row is
 * followed by its details. A missing test is shown in the symbol's own row.
 */
export function reviewRows(
  { risks, symbols, notChecked }: ChangeReview,
  open: ReadonlySet<string>,
): ReviewRow[] {
  const ofRisk = (risk: Risk): ReviewRow[] => {
    const key = `${english(risk.message)} ${risk.path}:${risk.line}`;
    const inside = open.has(key) ? withRest(`${key}\nmore`, callerRows(key, risk.sites), risk.siteCount) : [];
    return [{ key, kind: 'risk', risk, opens: risk.siteCount > 1 }, ...inside];
  };
  const { formatted = [], changed = [] } = Object.groupBy(symbols, ({ change }) =>
    change === 'formatting' ? 'formatted' : 'changed',
  );
  const files = filesOfNamesakes(symbols);
  const folded: ReviewRow = { key: 'formatting', kind: 'formatting', count: formatted.length, opens: true };
  const gaps: ReviewRow = {
    key: 'not checked',
    kind: 'notChecked',
    text: summariseGaps(notChecked),
    opens: true,
  };
  return [
    ...risks.filter(({ kind }) => kind !== 'untested').flatMap(ofRisk),
    ...changed.flatMap((symbol) => symbolRows(symbol, open, files.get(symbol))),
    ...(formatted.length > 0 ? [folded] : []),
    ...(open.has(folded.key) ? formatted : []).flatMap((symbol) =>
      symbolRows(symbol, open, files.get(symbol)),
    ),
    ...(notChecked.length > 0 ? [gaps] : []),
    ...(open.has(gaps.key) ? describeGaps(notChecked) : []).map(
      (text): ReviewRow => ({ key: text, kind: 'note', text }),
    ),
  ];
}
