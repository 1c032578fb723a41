import { type ChangedSymbol, fullName, type ReviewResult, type Risk } from '../../schemas/graph';
import { type Message, msg } from '../../schemas/message';
import { describeNotChecked } from '../../schemas/not-checked';
import type { DiffFile } from '../../schemas/reading';
import { type Item, largest, type Translate } from './describe-file';
import { describeSymbol } from './describe-symbol';
import { codeList, escapeMarkdown, inlineCode } from './markdown';

/** `together` is how many symbols a file must gain or lose for them to share one line. */
const limits = { names: 4, paths: 2, renames: 3, together: 3, leading: 3, leadingLines: 15 };

const pathsOf = (symbols: readonly ChangedSymbol[]) =>
  codeList([...new Set(symbols.map(({ path }) => path))], limits.paths);

function partOf({ role, change, edited }: ChangedSymbol) {
  if (change === 'formatting' || edited === false) return role === 'test' ? 'tests' : 'mechanical';
  return role === 'test' ? 'tests' : role ? 'supporting' : 'product';
}

const folderOf = ({ path }: ChangedSymbol) => path.slice(0, path.lastIndexOf('/') + 1);
const fileCountOf = (symbols: readonly ChangedSymbol[]) => new Set(symbols.map(({ path }) => path)).size;
const isWhole = ({ change }: ChangedSymbol) => change === 'added' || change === 'removed';

/**
 * Puts the symbols that one file or folder gains or loses together, where there are several. The largest additions and
 * removals come first, since they are what a change is about. The rest keep the review's order.
 */
function groupByPlace(symbols: readonly ChangedSymbol[]): ChangedSymbol[][] {
  const byFile = Map.groupBy(symbols, ({ change, path }) => `${change} ${path}`);
  const byFolder = Map.groupBy(symbols, (symbol) => `${symbol.change} ${folderOf(symbol)}`);
  const groupOf = (symbol: ChangedSymbol) => {
    const inFolder = byFolder.get(`${symbol.change} ${folderOf(symbol)}`) ?? [];
    const inFile = byFile.get(`${symbol.change} ${symbol.path}`) ?? [];
    if (folderOf(symbol) && fileCountOf(inFolder) > limits.together) return inFolder;
    return inFile.length >= limits.together ? inFile : [symbol];
  };
  const groups = [...new Set(symbols.map((symbol) => (isWhole(symbol) ? groupOf(symbol) : [symbol])))];
  const linesOf = (group: ChangedSymbol[]) =>
    group.filter(isWhole).reduce((lines, { startLine, endLine }) => lines + endLine - startLine + 1, 0);
  const leading = largest(groups, limits.leading, linesOf).filter(
    (group) => linesOf(group) >= limits.leadingLines,
  );
  return [...new Set([...leading, ...groups])];
}

function describeGroup(
  group: readonly ChangedSymbol[],
  files: readonly DiffFile[],
  translate: Translate,
): Item[] {
  const [first] = group;
  if (!first) return [];
  if (group.length === 1) return [describeSymbol(first, files, translate)];
  const [path, names] = [
    inlineCode(fileCountOf(group) > 1 ? folderOf(first) : first.path),
    codeList(group.map(fullName), limits.names),
  ];
  const what = first.change === 'added' ? msg`New in ${path}: ${names}` : msg`Removed from ${path}: ${names}`;
  return [{ text: `${translate(what)} ${first.citation}` }];
}

function describeMechanical(symbols: readonly ChangedSymbol[], translate: Translate): Message {
  const { renamed = [], moved = [], formatting = [] } = Object.groupBy(symbols, ({ change }) => change);
  const renames = renamed.slice(0, limits.renames).map((symbol) => {
    const arrow = `${inlineCode(symbol.before?.name ?? '')} → ${inlineCode(symbol.name)}`;
    return symbol.followers ? translate(msg`${arrow}, followed in ${symbol.followers} more`) : arrow;
  });
  const others = [
    renamed.length > renames.length && msg`${renamed.length - renames.length} more renamed`,
    moved.length > 0 && msg`${codeList(moved.map(fullName), limits.paths)} moved, now in ${pathsOf(moved)}`,
    formatting.length > 0 && msg`${formatting.length} only formatted, in ${pathsOf(formatting)}`,
  ];
  return msg`Mechanical: ${[...renames, ...others.flatMap((one) => (one ? translate(one) : []))].join('; ')}`;
}

function describeTestChanges(symbols: readonly ChangedSymbol[], translate: Translate): Message {
  const count = (...changes: ChangedSymbol['change'][]) =>
    symbols.filter(({ change }) => changes.includes(change)).length;
  const [added, removed, formatted] = [count('added'), count('removed'), count('formatting')];
  const displaced = symbols.filter(({ edited }) => edited === false).length;
  const changed = symbols.length - added - removed - formatted - displaced;
  const counts = [
    added > 0 && msg`${added} new`,
    changed > 0 && msg`${changed} changed`,
    removed > 0 && msg`${removed} removed`,
    displaced > 0 && msg`${displaced} moved or renamed`,
    formatted > 0 && msg`${formatted} formatted`,
  ].flatMap((one) => (one ? translate(one) : []));
  return msg`Tests and their helpers: ${counts.join(', ')}, in ${pathsOf(symbols)}`;
}

/** Lists at most `most` changes to product code, and then sums up each other kind of change in one line. */
export function describeChanges(
  { symbols, totalSymbols }: ReviewResult,
  files: readonly DiffFile[],
  most: number,
  translate: Translate,
): Item[] {
  const { product = [], mechanical = [], tests = [], supporting = [] } = Object.groupBy(symbols, partOf);
  const groups = groupByPlace(product);
  const rest = groups.slice(most).flat();
  const summaries = [
    rest.length > 0 && msg`${rest.length} more in ${pathsOf(rest)}`,
    mechanical.length > 0 && describeMechanical(mechanical, translate),
    tests.length > 0 && describeTestChanges(tests, translate),
    supporting.length > 0 &&
      msg`Examples, benchmarks and generated code: ${supporting.length} changed, in ${pathsOf(supporting)}`,
    totalSymbols > symbols.length &&
      msg`Less important changes, not counted above: ${totalSymbols - symbols.length}`,
  ];
  return [
    ...groups.slice(0, most).flatMap((group) => describeGroup(group, files, translate)),
    ...summaries.flatMap((one) => (one ? { text: translate(one) } : [])),
  ];
}

/** Describes a risk with its first site. The first citation is where the window pins it. */
function describeRisk(risk: Risk, translate: Translate): string {
  const { message, severity, citation, sites, siteCount } = risk;
  const said = escapeMarkdown(translate(message));
  const site = sites.find(({ kind }) => kind !== 'import') ?? sites[0];
  const isElsewhere = site && (site.path !== risk.path || site.line !== risk.line);
  const user =
    site &&
    site.symbol !== site.path &&
    inlineCode(fullName({ name: site.symbol, container: site.container }));
  const place = [user, site?.citation].filter(Boolean).join(' ');
  return [
    `${severity === 'high' ? `**${said}**` : said} ${citation}`,
    isElsewhere && translate(site.confidence === 'possible' ? msg`possibly in ${place}` : msg`in ${place}`),
    siteCount > 1 && translate(msg`other places: ${siteCount - 1}`),
  ]
    .filter(Boolean)
    .join(' · ');
}

export function describeRisks(
  { risks, totalRisks }: ReviewResult,
  most: number,
  translate: Translate,
): string[] {
  const shown = risks.slice(0, most).map((risk) => describeRisk(risk, translate));
  return totalRisks > shown.length
    ? [...shown, translate(msg`Not listed here: ${totalRisks - shown.length}`)]
    : shown;
}

/** Lists the files in which the review may have missed a use or a fault, with the reasons. */
export function describeUnchecked({ notChecked }: ReviewResult, translate: Translate): string[] {
  return notChecked.map((one) => translate(describeNotChecked(one, inlineCode)));
}
