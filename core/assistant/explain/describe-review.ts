import { type ChangedSymbol, fullName, type ReviewResult, type Risk, type Site } from '../../schemas/graph';
import { type Message, msg } from '../../schemas/message';
import type { DiffFile } from '../../schemas/reading';
import { links, quoted, type Translate } from './describe-file';
import { code, diffBlock, literal } from './markdown';
import { imports, type Place } from './sections';

interface OutlinedFile {
  file: DiffFile;
  places: Place[];
}

const most = { callers: 3, tests: 2, sites: 5, signatureCharacters: 200 };

export function whatHappened(symbol: ChangedSymbol): Message {
  const { change, before } = symbol;
  const name = code(fullName(symbol));
  if (change === 'added') return msg`${name} is new`;
  if (change === 'removed') return msg`${name} was removed`;
  if (change === 'signature') return msg`${name} has a new signature`;
  if (change === 'renamed') return msg`${name} was renamed from ${code(before?.name ?? '')}`;
  if (change === 'moved') return msg`${name} was moved from ${code(before?.path ?? '')}`;
  return msg`Changed in ${name}`;
}

function listed(shown: readonly (string | undefined)[], count: number): string {
  return [...shown, ...(count > shown.length ? [`… (${count})`] : [])].join(', ');
}

function describeSite({ symbol, container, path, confidence, citation }: Site, translate: Translate): string {
  const doubt = confidence === 'possible' && `(${translate(msg`possibly`)})`;
  return [symbol !== path && code(fullName({ name: symbol, container })), citation, doubt]
    .filter(Boolean)
    .join(' ');
}

/** The graph calls a test by its title alone. */
function bareName({ name }: Place): string {
  return name.replace(/^[\w.]+: /, '');
}

/** The diff's own lines for a symbol, where Git alone finds it beyond doubt. */
function placeOf(symbol: ChangedSymbol, outlined: readonly OutlinedFile[]): Place | undefined {
  const { name, path, startLine, endLine, change } = symbol;
  const place = outlined.find(({ file }) => file.path === path)?.places.find((one) => bareName(one) === name);
  const [own, other] = change === 'removed' ? [place?.removed, place?.added] : [place?.added, place?.removed];
  const isInside =
    own?.lines.every(({ number }) => number <= endLine) &&
    (own.lines.at(-1)?.number ?? startLine) >= startLine;
  const isOneSided = change === 'added' || change === 'removed';
  return isInside && change !== 'moved' && !(isOneSided && other?.lines.length) ? place : undefined;
}

function evidence(symbol: ChangedSymbol, place: Place | undefined, translate: Translate): string[] {
  const { change, citation, signature = '', before } = symbol;
  const [added, removed] = place ? [links(place.added), links(place.removed)] : [];
  const now = (change === 'removed' ? removed : added) || citation;
  const previously = change !== 'removed' && (removed || (change !== 'body' && before?.citation));
  const signatures = [`- ${before?.signature}`, `+ ${signature}`];
  const showsSignatures =
    change === 'signature' &&
    signature !== before?.signature &&
    signatures.every((row) => row.length <= most.signatureCharacters);
  return [
    [now, previously && `${translate(msg`previously`)} ${previously}`].filter(Boolean).join(' '),
    ...(showsSignatures ? diffBlock(signatures) : place && change === 'body' ? quoted(place) : []),
  ];
}

function describeSymbol(
  symbol: ChangedSymbol,
  outlined: readonly OutlinedFile[],
  translate: Translate,
): string {
  const { callers, callerCount, tests, testCount } = symbol;
  const users = callers.slice(0, most.callers).map((site) => describeSite(site, translate));
  const reaching = tests.slice(0, most.tests).map(({ citation }) => citation);
  const [cited, ...quote] = evidence(symbol, placeOf(symbol, outlined), translate);
  return [
    `- ${translate(whatHappened(symbol))} ${cited}`,
    ...quote,
    ...(callerCount > 0 ? [`- ${translate(msg`Used by ${listed(users, callerCount)}`)}`] : []),
    ...(testCount > 0
      ? [`- ${translate(msg`Test files that reach it: ${listed(reaching, testCount)}`)}`]
      : []),
  ].join('\n  ');
}

function describeRisk({ message, severity, citation, sites, siteCount }: Risk, translate: Translate): string {
  const said = literal(translate(message));
  const shown = sites.slice(0, most.sites).map((site) => describeSite(site, translate));
  const lines = [`- ${severity === 'high' ? `**${said}**` : said} ${citation}`];
  return [...lines, ...(siteCount > 0 ? [`- ${listed(shown, siteCount)}`] : [])].join('\n  ');
}

export function describeReview(
  review: ReviewResult,
  outlined: readonly OutlinedFile[],
  translate: Translate,
) {
  const { symbols, risks, totalSymbols, totalRisks } = review;
  const section = (heading: Message, items: string[], left: number) =>
    items.length === 0
      ? []
      : [
          `#### ${translate(heading)}`,
          [...items, ...(left > 0 ? [`- ${translate(msg`Not listed here: ${left}`)}`] : [])].join('\n'),
        ];
  return [
    ...section(
      msg`Risks`,
      risks.map((risk) => describeRisk(risk, translate)),
      totalRisks - risks.length,
    ),
    ...section(
      msg`What changed`,
      symbols.map((symbol) => describeSymbol(symbol, outlined, translate)),
      totalSymbols - symbols.length,
    ),
  ];
}

/** The files, and the places in them, of which the review says nothing. */
export function leftToGit({ symbols, uncovered }: ReviewResult, outlined: readonly OutlinedFile[]) {
  return outlined.flatMap(({ file, places }) => {
    const own = symbols.filter(({ path, before }) => path === file.path || before?.path === file.path);
    if (own.length === 0) return [{ file, places }];
    const named = new Set([imports, ...own.flatMap(({ name, before }) => [name, before?.name])]);
    const isCovered = !uncovered.some(({ path }) => path === file.path);
    const rest = isCovered ? [] : places.filter((place) => !named.has(bareName(place)));
    const isNews = rest.length > 0 || file.status === 'renamed' || file.note !== undefined;
    return isNews ? [{ file: { ...file, hunks: [] }, places: rest }] : [];
  });
}
